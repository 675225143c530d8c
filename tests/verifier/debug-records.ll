; Invalid debug info is only a warning.
; RUN: irpad opt -S < %s 2>&1 >/dev/null | FileCheck %s --implicit-check-not=warning:
; RUN: opt -S < %s | FileCheck %s --check-prefix=STRIPPED --implicit-check-not=dbg

define void @f(i32 %a, ptr %p) !dbg !3 {
; CHECK: :[[#@LINE+1]]:[[#]]: warning: !dbg attachment points at wrong subprogram for function
  store i32 %a, ptr %p, !dbg !DILocation(scope: !4)
; CHECK: :[[#@LINE+1]]:[[#]]: warning: location of #dbg_declare must be a pointer or int
    #dbg_declare(float 0.0, !5, !DIExpression(), !7)
; CHECK: :[[#@LINE+1]]:[[#]]: warning: fragment covers entire variable
    #dbg_value(i32 %a, !5, !DIExpression(DW_OP_LLVM_fragment, 0, 32), !7)
; CHECK: :[[#@LINE+1]]:[[#]]: warning: conflicting debug info for argument
    #dbg_value(i32 %a, !6, !DIExpression(), !7)
; CHECK: :[[#@LINE+1]]:[[#]]: warning: Entry values are only allowed in MIR unless they target a swiftasync Argument
    #dbg_value(i32 %a, !8, !DIExpression(DW_OP_LLVM_entry_value, 1), !7)
; CHECK: :[[#@LINE+1]]:[[#]]: warning: mismatched subprogram between #dbg record variable and DILocation
    #dbg_value(i32 %a, !5, !DIExpression(), !DILocation(scope: !4))
; CHECK: :[[#@LINE+1]]:[[#]]: warning: inlinable function call in a function with debug info must have a !dbg location
  call void @g(ptr %p)
  ret void
}

define void @g(ptr %p) !dbg !4 {
  ret void
}

!llvm.module.flags = !{!9}
!llvm.dbg.cu = !{!2}

!0 = !DIFile(filename: "a.c", directory: "")
!1 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!2 = distinct !DICompileUnit(language: DW_LANG_C, file: !0)
!3 = distinct !DISubprogram(name: "f", unit: !2)
!4 = distinct !DISubprogram(name: "g", unit: !2)
!5 = !DILocalVariable(name: "a", arg: 1, scope: !3, type: !1)
!6 = !DILocalVariable(name: "b", arg: 1, scope: !3, type: !1)
!7 = !DILocation(scope: !3)
!8 = !DILocalVariable(name: "c", scope: !3, type: !1)
!9 = !{i32 2, !"Debug Info Version", i32 3}

; CHECK: warning: ignoring invalid debug info in <stdin>
; STRIPPED: define void @f(i32 %a, ptr %p) {
