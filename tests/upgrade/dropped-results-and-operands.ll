; llvm.coro.end loses its result. A debug intrinsic that lacks an operand is invalid debug info, which is dropped.
; RUN: opt -S < %s | FileCheck %s --implicit-check-not=dbg

declare i1 @llvm.coro.end(ptr, i1)
declare void @llvm.dbg.declare(metadata, metadata)

; CHECK-LABEL: define void @f(ptr %p) {
; CHECK-NEXT: call void @llvm.coro.end(ptr %p, i1 false, token none)
; CHECK-NEXT: ret void
define void @f(ptr %p) !dbg !3 {
  call void @llvm.dbg.declare(metadata ptr %p, metadata !4), !dbg !5
  call i1 @llvm.coro.end(ptr %p, i1 false)
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)
!2 = !DIFile(filename: "f.c", directory: "")
!3 = distinct !DISubprogram(name: "f", file: !2, unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "x", scope: !3)
!5 = !DILocation(line: 2, scope: !3)
