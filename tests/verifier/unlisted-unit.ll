; A compile unit must be in !llvm.dbg.cu, except for opt, which merges the types of several modules.
; RUN: llvm-as < %s | llvm-dis | FileCheck %s --implicit-check-not=!dbg
; RUN: opt -disable-output < %s 2>&1 | count 0

; CHECK: define void @f() {
define void @f() !dbg !1 {
  ret void
}

!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !DIFile(filename: "a.c", directory: ""))
!1 = distinct !DISubprogram(unit: !0)
!2 = !{i32 2, !"Debug Info Version", i32 3}
