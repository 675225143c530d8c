; Equal nodes merge, and a node that holds itself is distinct.
; RUN: opt -S < %s | FileCheck %s --strict-whitespace --match-full-lines

!a = !{!0, !1, !2, !5, !DIExpression(DW_OP_deref)}
!\30b = !{}
!0 = !{!0}
!1 = !{!3}
!2 = !{!4}
!3 = !{i32 1, !"a", null, ptr @g}
!4 = !{i32 1, !"a", null, ptr @g}
!5 = !{!6}
!6 = !{!5, !{!{}}}
@g = global i8 0

; CHECK:source_filename = "<stdin>"
; CHECK-EMPTY:
; CHECK-NEXT:@g = global i8 0
; CHECK-EMPTY:
; CHECK-NEXT:!a = !{!0, !1, !1, !3, !DIExpression(DW_OP_deref)}
; CHECK-NEXT:!\30b = !{}
; CHECK-EMPTY:
; CHECK-NEXT:!0 = distinct !{!0}
; CHECK-NEXT:!1 = !{!2}
; CHECK-NEXT:!2 = !{i32 1, !"a", null, ptr @g}
; CHECK-NEXT:!3 = !{!4}
; CHECK-NEXT:!4 = !{!3, !5}
; CHECK-NEXT:!5 = !{!6}
; CHECK-NEXT:!6 = !{}
