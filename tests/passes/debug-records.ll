; RUN: opt -S -passes=mem2reg,dce < %s | FileCheck %s

; CHECK-LABEL: entry:
; CHECK-NEXT: #dbg_value(i32 %a, [[X:![0-9]+]], !DIExpression(), [[NO_LINE:![0-9]+]])
; CHECK-LABEL: then:
; CHECK-NEXT: #dbg_value(i32 0, [[X]], !DIExpression(), [[NO_LINE]])
; CHECK-LABEL: done:
; CHECK-NEXT: %x.0 = phi i32 [ 0, %then ], [ %a, %entry ], !dbg [[MERGED:![0-9]+]]
; CHECK-NEXT: #dbg_value(i32 %x.0, [[X]], !DIExpression(), [[NO_LINE]])
; CHECK-NEXT: #dbg_value(i32 %x.0, [[X]], !DIExpression(DW_OP_plus_uconst, 5, DW_OP_stack_value),
; CHECK-NEXT: #dbg_value(!DIArgList(i32 %a, i32 %x.0), [[X]], !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_mul, DW_OP_stack_value),
; CHECK-NEXT: #dbg_value(i32 poison, [[X]], !DIExpression(),
; CHECK-NEXT: ret i32 %x.0
; CHECK: [[NO_LINE]] = !DILocation(line: 0,
; CHECK: [[MERGED]] = !DILocation(line: 2, scope:
define i32 @f(i32 %a, i1 %c) !dbg !3 {
entry:
  %x = alloca i32
    #dbg_declare(ptr %x, !4, !DIExpression(), !5)
  store i32 %a, ptr %x, !dbg !5
  br i1 %c, label %then, label %done
then:
  store i32 0, ptr %x, !dbg !DILocation(line: 2, column: 9, scope: !3)
  br label %done
done:
  %v = load i32, ptr %x
  %plus2 = add i32 %v, 2
  %plus5 = add i32 %plus2, 3
    #dbg_value(i32 %plus5, !4, !DIExpression(), !5)
  %product = mul i32 %a, %v
    #dbg_value(i32 %product, !4, !DIExpression(), !5)
  %lost = udiv i32 %a, 3
    #dbg_value(i32 %lost, !4, !DIExpression(), !5)
  ret i32 %v
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)
!2 = !DIFile(filename: "f.c", directory: "")
!3 = distinct !DISubprogram(name: "f", file: !2, unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "x", scope: !3, type: !DIBasicType(name: "int", size: 32))
!5 = !DILocation(line: 2, column: 3, scope: !3)
