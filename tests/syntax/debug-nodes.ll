; Types with one identifier merge, and so do their members.
; RUN: opt -S < %s | FileCheck %s --strict-whitespace --match-full-lines

!a = !{!0, !1, !2, !3, !4, !5, !6, !7, !8, !9}
!0 = !DICompositeType(tag: DW_TAG_structure_type, name: "a", identifier: "x", flags: DIFlagFwdDecl)
!1 = !DICompositeType(tag: DW_TAG_structure_type, name: "a", identifier: "x", size: 8)
!2 = !DIDerivedType(tag: DW_TAG_member, name: "m", scope: !0, baseType: null, line: 1)
!3 = !DIDerivedType(tag: DW_TAG_member, name: "m", scope: !1, baseType: null, line: 2)
!4 = !DIEnumerator(name: "", value: 18446744073709551615, isUnsigned: true)
!5 = !GenericDINode(tag: 3, header: "h", operands: {!0, null})
!6 = !DIGenericSubrange(count: 3, lowerBound: !DIExpression(DW_OP_consts, 1), stride: !DIExpression(DW_OP_push_object_address))
!7 = !DISubprogram(name: "f", isDefinition: false, virtuality: DW_VIRTUALITY_virtual, flags: DIFlagPublic | DIFlagFwdDecl | DIFlagVirtual | 2097152)
!8 = !DIFixedPointType(name: "f", size: 8, encoding: DW_ATE_signed_fixed, kind: Rational, numerator: 1, denominator: -3)
!9 = !DIFixedPointType(name: "f", size: 8, encoding: DW_ATE_signed_fixed, kind: Binary, factor: -2)

; CHECK:source_filename = "<stdin>"
; CHECK-EMPTY:
; CHECK-NEXT:!a = !{!0, !0, !1, !1, !2, !3, !4, !5, !6, !7}
; CHECK-EMPTY:
; CHECK-NEXT:!0 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "a", size: 8, identifier: "x")
; CHECK-NEXT:!1 = !DIDerivedType(tag: DW_TAG_member, name: "m", scope: !0, line: 1, baseType: null)
; CHECK-NEXT:!2 = !DIEnumerator(name: "", value: 18446744073709551615, isUnsigned: true)
; CHECK-NEXT:!3 = !GenericDINode(tag: DW_TAG_entry_point, header: "h", operands: {!0, null})
; CHECK-NEXT:!4 = !DIGenericSubrange(count: 3, lowerBound: 1, stride: !DIExpression(DW_OP_push_object_address))
; CHECK-NEXT:!5 = !DISubprogram(name: "f", scope: null, virtualIndex: 0, flags: DIFlagPublic | DIFlagIndirectVirtualBase | 2097152, spFlags: DISPFlagVirtual)
; CHECK-NEXT:!6 = !DIFixedPointType(name: "f", size: 8, encoding: DW_ATE_signed_fixed, kind: Rational, numerator: -1, denominator: -3)
; CHECK-NEXT:!7 = !DIFixedPointType(name: "f", size: 8, encoding: DW_ATE_signed_fixed, kind: Binary, factor: -2)
