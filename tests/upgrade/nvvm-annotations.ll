; The annotations that have become attributes leave the list.
; RUN: opt -S < %s | FileCheck %s

@image = addrspace(1) global i64 0

define void @kernel(ptr byval(i32) %a, i32 %b) {
  ret void
}

!nvvm.annotations = !{!0, !1, !2, !0}
!0 = !{ptr @kernel, !"kernel", i32 1, !"maxntidy", i32 8, !"other", i32 1}
!1 = !{ptr @kernel, !"maxnreg", i32 32, !"align", i32 131080, !"grid_constant", !{i32 1}}
!2 = !{ptr addrspace(1) @image, !"texture", i32 1}

; CHECK:      @image = addrspace(1) global i64 0
; CHECK:      define ptx_kernel void @kernel(ptr byval(i32) "nvvm.grid_constant" %a, i32 alignstack(8) %b) #0 {
; CHECK-NEXT:   ret void
; CHECK-NEXT: }
; CHECK:      attributes #0 = { "nvvm.maxnreg"="32" "nvvm.maxntid"="1,8" }
; CHECK:      !nvvm.annotations = !{!0, !1}
; CHECK:      !0 = !{ptr @kernel, !"other", i32 1}
; CHECK-NEXT: !1 = !{ptr addrspace(1) @image, !"texture", i32 1}
