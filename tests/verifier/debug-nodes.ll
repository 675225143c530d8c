; Stripping cannot cure a node that other metadata holds, so each fault is an error.
; RUN: not irpad opt -S < %s 2>&1 | FileCheck %s --implicit-check-not=error:

!held = !{!10, !11, !12, !13, !14, !15, !16, !17, !18, !19, !20, !21, !22, !23, !24, !25, !26, !27, !28}

!0 = !DIFile(filename: "a.c", directory: "")
!1 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!2 = distinct !DICompileUnit(language: DW_LANG_C, file: !0)
!3 = distinct !DISubprogram(name: "f", unit: !2)
!4 = distinct !DIGlobalVariable(name: "g", type: !5)
!5 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !1)

; CHECK: :[[#@LINE+1]]:[[#]]: error: invalid checksum length
!10 = !DIFile(filename: "b.c", directory: "", checksumkind: CSK_MD5, checksum: "00")
; CHECK: :[[#@LINE+1]]:[[#]]: error: location requires a valid scope
!11 = !DILocation(scope: !0)
; CHECK: :[[#@LINE+1]]:[[#]]: error: Subrange can have any one of count or upperBound
!12 = !DISubrange(count: 1, upperBound: 1)
; CHECK: :[[#@LINE+1]]:[[#]]: error: GenericSubrange must contain stride
!13 = !DIGenericSubrange(count: 1, lowerBound: 0)
; CHECK: :[[#@LINE+1]]:[[#]]: error: Bias must be signed constant or DIVariable or DIExpression
!14 = !DISubrangeType(baseType: !1, bias: !1)
; CHECK: :[[#@LINE+1]]:[[#]]: error: factor should be 0 for rationals
!15 = !DIFixedPointType(encoding: DW_ATE_signed_fixed, kind: Rational, factor: 1)
; CHECK: :[[#@LINE+1]]:[[#]]: error: invalid base type
!16 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !0)
; CHECK: :[[#@LINE+1]]:[[#]]: error: extraData must be ConstantAsMetadata, MDString, DIObjCProperty, or MDTuple with
!17 = !DIDerivedType(tag: DW_TAG_member, baseType: !1, extraData: !1)
; CHECK: :[[#@LINE+1]]:[[#]]: error: array types must have a base type
!18 = !DICompositeType(tag: DW_TAG_array_type)
; CHECK: :[[#@LINE+1]]:[[#]]: error: invalid subroutine type ref
!19 = !DISubroutineType(types: !{null, !0})
; CHECK: :[[#@LINE+1]]:[[#]]: error: invalid enum type
!20 = distinct !DICompileUnit(language: DW_LANG_C, file: !0, enums: !{!1})
; CHECK: :[[#@LINE+1]]:[[#]]: error: subprogram definitions must have a compile unit
!21 = distinct !DISubprogram(name: "no unit")
; CHECK: :[[#@LINE+1]]:[[#]]: error: invalid retained nodes, retained node does not belong to subprogram
!22 = distinct !DISubprogram(unit: !2, retainedNodes: !{!DILocalVariable(scope: !3)})
; CHECK: :[[#@LINE+1]]:[[#]]: error: cannot have column info without line info
!23 = !DILexicalBlock(scope: !3, column: 1)
; CHECK: :[[#@LINE+1]]:[[#]]: error: label requires a valid scope
!24 = !DILabel(scope: !0, name: "l", file: !0, line: 1)
; CHECK: :[[#@LINE+1]]:[[#]]: error: invalid macro ref
!25 = !DIMacroFile(file: !0, nodes: !{!0})
; CHECK: :[[#@LINE+1]]:[[#]]: error: invalid imported entity
!26 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !2, entity: !{})
; CHECK: :[[#@LINE+1]]:[[#]]: error: invalid tag
!27 = !DITemplateValueParameter(tag: DW_TAG_member, value: null)
; CHECK: :[[#@LINE+1]]:[[#]]: error: fragment is larger than or outside of variable
!28 = !DIGlobalVariableExpression(var: !4, expr: !DIExpression(DW_OP_LLVM_fragment, 16, 32))
