; An annotation's alignment is rounded down to a power of two. One of zero stays an annotation.
; RUN: opt -S %s | opt -S | FileCheck %s

; CHECK: define void @f(ptr alignstack(2) %a, ptr %b)
; CHECK: !{ptr @f, !"align", i32 131072}
define void @f(ptr %a, ptr %b) {
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{ptr @f, !"align", i32 65539, !"align", i32 131072}
