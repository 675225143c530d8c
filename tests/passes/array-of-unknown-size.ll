; One element need not be the whole array, so mem2reg cannot give the variable that value.
; RUN: opt -S -passes=mem2reg < %s | FileCheck %s

; CHECK-LABEL: loop:
; CHECK-NEXT: phi i32
; CHECK-NEXT: %next = add
; CHECK-NEXT: #dbg_value(i32 poison,
define void @f(i32 %n) !dbg !3 {
entry:
  %array = alloca i32, i32 %n
    #dbg_declare(ptr %array, !4, !DIExpression(), !5)
  br label %loop
loop:
  %old = load i32, ptr %array
  %next = add i32 %old, 1
  store i32 %next, ptr %array
  br label %loop
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)
!2 = !DIFile(filename: "f.c", directory: "")
!3 = distinct !DISubprogram(name: "f", file: !2, unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "x", scope: !3, type: !6)
!5 = !DILocation(line: 2, scope: !3)
!6 = !DICompositeType(tag: DW_TAG_array_type, baseType: !DIBasicType(size: 32), elements: !{!DISubrange(count: -1)})
