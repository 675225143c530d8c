; Attachments and module flags.
; RUN: not irpad opt -S < %s 2>&1 | FileCheck %s --implicit-check-not=error:

define void @f(ptr %p, i1 %c) {
  load i8, ptr %p, !range !{i8 -2, i8 2, i8 4, i8 6}
; CHECK: :[[#@LINE+1]]:[[#]]: error: Intervals are overlapping
  load i8, ptr %p, !range !{i8 0, i8 5, i8 4, i8 6}
; CHECK: :[[#@LINE+1]]:[[#]]: error: Range types must match instruction type!
  load i8, ptr %p, !range !{i16 0, i16 5}
; CHECK: :[[#@LINE+1]]:[[#]]: error: nonnull applies only to pointer types
  load i8, ptr %p, !nonnull !{}
; CHECK: :[[#@LINE+1]]:[[#]]: error: align metadata value must be a power of 2!
  load ptr, ptr %p, !align !{i64 3}
; CHECK: :[[#@LINE+1]]:[[#]]: error: fpmath accuracy not a positive number!
  fneg float 1.0, !fpmath !{float -1.0}
; CHECK: :[[#@LINE+1]]:[[#]]: error: Wrong number of operands
  select i1 %c, i8 0, i8 1, !prof !{!"branch_weights", i32 1}
; CHECK: :[[#@LINE+1]]:[[#]]: error: scope list must consist of MDNodes
  load i8, ptr %p, !noalias !{!"scope"}
; CHECK: :[[#@LINE+1]]:[[#]]: error: Access scope list contains invalid access scope
  load i8, ptr %p, !llvm.access.group !{!{}}
  load i32, ptr %p, !tbaa !{!3, !1, i64 4}
; CHECK: :[[#@LINE+1]]:[[#]]: error: Offset not zero at the point of scalar access
  load i32, ptr %p, !tbaa !{!3, !1, i64 2}
; CHECK: :[[#@LINE+1]]:[[#]]: error: Did not see access type in access path!
  load i32, ptr %p, !tbaa !{!3, !2, i64 4}
  ret void
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!"pair", !1, i64 0, !1, i64 4}

!llvm.module.flags = !{!4, !5, !6, !7}
!4 = !{i32 1, !"level", i32 1}
; CHECK: :[[#@LINE+1]]:[[#]]: error: module flag identifiers must be unique (or of 'require' type)
!5 = !{i32 1, !"level", i32 2}
; CHECK: :[[#@LINE+1]]:[[#]]: error: invalid value for 'max' module flag (expected constant integer)
!6 = !{i32 7, !"most", !"text"}
; CHECK: :[[#@LINE+1]]:[[#]]: error: invalid requirement on flag, flag does not have the required value
!7 = !{i32 3, !"needs", !{!"level", i32 2}}
