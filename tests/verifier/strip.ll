; Without a "Debug Info Version", debug info goes, and with it the locations in loop metadata.
; RUN: irpad opt -S < %s 2>&1 | FileCheck %s --check-prefix=WARNING
; RUN: opt -S < %s | FileCheck %s --implicit-check-not=dbg --implicit-check-not=DI

; WARNING: warning: ignoring debug info with an invalid version (0) in <stdin>
; WARNING: note: to keep it, !llvm.module.flags must list !{i32 2, !"Debug Info Version", i32 3}

define void @f(i1 %c) !dbg !2 {
  %slot = alloca i8, !DIAssignID !4, !heapallocsite !0
    #dbg_value(i1 %c, !DILocalVariable(scope: !2), !DIExpression(), !3)
  br label %only_locations, !dbg !3
only_locations:
; CHECK: label %only_locations, label %shared{{$}}
  br i1 %c, label %only_locations, label %shared, !llvm.loop !5
shared:
; CHECK: label %shared, label %again, !llvm.loop !0
; CHECK: label %shared, label %plain, !llvm.loop !0
  br i1 %c, label %shared, label %again, !llvm.loop !6
again:
  br i1 %c, label %shared, label %plain, !llvm.loop !6
plain:
; CHECK: label %plain, !llvm.loop !4
  br label %plain, !llvm.loop !9
}

!llvm.dbg.cu = !{!1}

!0 = !DIFile(filename: "a.c", directory: "")
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !0)
!2 = distinct !DISubprogram(name: "f", unit: !1)
!3 = !DILocation(line: 1, scope: !2)
!4 = distinct !DIAssignID()
!5 = distinct !{!5, !3, !{!3}}
!6 = distinct !{!6, !3, !7, !{!"llvm.loop.unroll.followup_all", !8}}
!7 = !{!"llvm.loop.mustprogress"}
!8 = distinct !{!8, !3, !7}
!9 = distinct !{!9, !7}

; CHECK:      !0 = distinct !{!0, !1, !2}
; CHECK-NEXT: !1 = !{!"llvm.loop.mustprogress"}
; CHECK-NEXT: !2 = !{!"llvm.loop.unroll.followup_all", !3}
; CHECK-NEXT: !3 = distinct !{!3, !1}
; CHECK-NEXT: !4 = distinct !{!4, !1}
