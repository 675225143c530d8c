; A compile unit must be in !llvm.dbg.cu, except for opt, which merges the types of several modules.
; RUN: llvm-as -disable-output < %s 2>&1 | FileCheck %s
; RUN: opt -disable-output < %s 2>&1 | count 0

define void @f() !dbg !1 {
  ret void
}

!llvm.module.flags = !{!2}

; CHECK: :[[#@LINE+1]]:1: warning: DICompileUnit not listed in llvm.dbg.cu
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !DIFile(filename: "a.c", directory: ""))
!1 = distinct !DISubprogram(unit: !0)
!2 = !{i32 2, !"Debug Info Version", i32 3}
