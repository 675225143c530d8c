; On Arm, flags for branch protection move to each function that does not say otherwise.
; RUN: opt -S < %s | FileCheck %s

target triple = "aarch64"

define void @plain() {
  ret void
}

define void @exempt() "branch-target-enforcement"="false" "sign-return-address"="none" {
  ret void
}

!llvm.module.flags = !{!0, !1, !2}
!0 = !{i32 1, !"branch-target-enforcement", i32 1}
!1 = !{i32 7, !"sign-return-address", i32 1}
!2 = !{i32 8, !"sign-return-address-all", i32 0}

; CHECK:      define void @plain() #0 {
; CHECK-NEXT:   ret void
; CHECK-NEXT: }
; CHECK:      define void @exempt() #1 {
; CHECK-NEXT:   ret void
; CHECK-NEXT: }
; CHECK:      attributes #0 = { "branch-target-enforcement" "sign-return-address"="non-leaf" "sign-return-address-key"="a_key" }
; CHECK-NEXT: attributes #1 = { "sign-return-address"="none" "sign-return-address-key"="a_key" }
; CHECK:      !llvm.module.flags = !{!0, !1, !2}
; CHECK:      !0 = !{i32 8, !"branch-target-enforcement", i32 2}
; CHECK-NEXT: !1 = !{i32 8, !"sign-return-address", i32 2}
; CHECK-NEXT: !2 = !{i32 8, !"sign-return-address-all", i32 0}
