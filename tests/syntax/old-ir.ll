; IR as LLVM 5 wrote it: typed pointers, old attributes, debug intrinsics.
; RUN: opt -S < %s | FileCheck %s --strict-whitespace --match-full-lines

define i32 @get(i32* nocapture readonly %p, void (i8*)* %f) readonly !dbg !3 {
  call void @llvm.dbg.value(metadata i32* %p, i64 0, metadata !5, metadata !DIExpression()), !dbg !6
  %v = load i32, i32* %p, !dbg !6
  %raw = bitcast i32* %p to i8*
  ret i32 %v
}

declare void @llvm.dbg.value(metadata, i64, metadata, metadata) nounwind readnone

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: 1)
!1 = !DIFile(filename: "get.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "get", file: !1, type: !4, isLocal: false, isDefinition: true, unit: !0)
!4 = !DISubroutineType(types: !{null})
!5 = !DILocalVariable(name: "p", arg: 1, scope: !3)
!6 = !DILocation(line: 1, scope: !3)

; CHECK:source_filename = "<stdin>"
; CHECK-EMPTY:
; CHECK-NEXT:; Function Attrs: memory(read)
; CHECK-NEXT:define i32 @get(ptr readonly captures(none) %p, ptr %f) #0 !dbg !3 {
; CHECK-NEXT:    #dbg_value(ptr %p, !6, !DIExpression(), !7)
; CHECK-NEXT:  %v = load i32, ptr %p, align 4, !dbg !7
; CHECK-NEXT:  %raw = bitcast ptr %p to ptr
; CHECK-NEXT:  ret i32 %v
; CHECK-NEXT:}
; CHECK-EMPTY:
; CHECK-NEXT:attributes #0 = { memory(read) }
; CHECK-EMPTY:
; CHECK-NEXT:!llvm.dbg.cu = !{!0}
; CHECK-NEXT:!llvm.module.flags = !{!2}
; CHECK-EMPTY:
; CHECK-NEXT:!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug)
; CHECK-NEXT:!1 = !DIFile(filename: "get.c", directory: "")
; CHECK-NEXT:!2 = !{i32 2, !"Debug Info Version", i32 3}
; CHECK-NEXT:!3 = distinct !DISubprogram(name: "get", scope: null, file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
; CHECK-NEXT:!4 = !DISubroutineType(types: !5)
; CHECK-NEXT:!5 = !{null}
; CHECK-NEXT:!6 = !DILocalVariable(name: "p", arg: 1, scope: !3)
; CHECK-NEXT:!7 = !DILocation(line: 1, scope: !3)
