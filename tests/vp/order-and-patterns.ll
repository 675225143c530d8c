; What LLVM's pass recognizes, and the order in which it numbers new names.
; RUN: opt -S -passes=pre-isel-intrinsic-lowering < %s | FileCheck %s

declare void @llvm.vp.store.v2i8.p0(<2 x i8>, ptr, <2 x i1>, i32)

; The newest use of a declaration comes first, so the second call gets the names without a number.
define void @order(<2 x i8> %v, ptr %p, <2 x i1> %m, i32 %n) {
; CHECK-LABEL: @order(
; CHECK: %.splat2 = shufflevector
; CHECK: @llvm.masked.store
; CHECK: %.splat = shufflevector
; CHECK: @llvm.masked.store
  call void @llvm.vp.store.v2i8.p0(<2 x i8> %v, ptr %p, <2 x i1> %m, i32 %n)
  call void @llvm.vp.store.v2i8.p0(<2 x i8> %v, ptr %p, <2 x i1> %m, i32 %n)
  ret void
}

; A splat made of instructions is all true. `vscale * 2` is all lanes, and `2 * vscale` is not seen to be.
define void @all_lanes(ptr %p) {
; CHECK-LABEL: @all_lanes(
; CHECK: %seen = load <vscale x 2 x i32>, ptr %p, align 8
; CHECK: %unseen = call <vscale x 2 x i32> @llvm.masked.load.nxv2i32.p0(ptr align 1 %p,
  %head = insertelement <vscale x 2 x i1> poison, i1 true, i32 0
  %all = shufflevector <vscale x 2 x i1> %head, <vscale x 2 x i1> poison, <vscale x 2 x i32> zeroinitializer
  %v = call i32 @llvm.vscale.i32()
  %lanes = mul i32 %v, 2
  %commuted = mul i32 2, %v
  %seen = call <vscale x 2 x i32> @llvm.vp.load(ptr %p, <vscale x 2 x i1> %all, i32 %lanes)
  %unseen = call <vscale x 2 x i32> @llvm.vp.load(ptr %p, <vscale x 2 x i1> %all, i32 %commuted)
  ret void
}

; A constant divisor cannot trap, so the EVL just goes. Constant operands fold.
define <2 x i8> @constants(<2 x i8> %a, i32 %n) {
; CHECK-LABEL: @constants(
; CHECK-NEXT: %q = sdiv <2 x i8> %a, splat (i8 3)
; CHECK-NEXT: ret <2 x i8> <i8 3, i8 poison>
  %q = call <2 x i8> @llvm.vp.sdiv(<2 x i8> %a, <2 x i8> splat (i8 3), <2 x i1> splat (i1 true), i32 %n)
  %s = call <2 x i8> @llvm.vp.shl(<2 x i8> splat (i8 3), <2 x i8> <i8 0, i8 8>, <2 x i1> splat (i1 true), i32 %n)
  ret <2 x i8> %s
}

define <1 x i1> @remainder_of_one_bit(i32 %n) {
; CHECK-LABEL: @remainder_of_one_bit(
; CHECK-NEXT: ret <1 x i1> zeroinitializer
  %r = call <1 x i1> @llvm.vp.srem(<1 x i1> <i1 true>, <1 x i1> <i1 true>, <1 x i1> <i1 true>, i32 1)
  ret <1 x i1> %r
}

; Every new instruction has the call's location, and the call's debug record moves to the first of them.
define float @debug(<2 x float> %v, <2 x i1> %m) !dbg !3 {
; CHECK-LABEL: @debug(
; CHECK-NEXT: #dbg_value(<2 x float> %v,
; CHECK-NEXT: %1 = select <2 x i1> %m, <2 x float> %v, <2 x float> splat (float 0xFFF0000000000000), !dbg [[AT:![0-9]+]]
; CHECK-NEXT: %2 = call nnan float @llvm.vector.reduce.fmax.v2f32(<2 x float> %1), !dbg [[AT]]
; CHECK-NEXT: %r = call nnan float @llvm.maxnum.f32(float %2, float 1.000000e+00), !dbg [[AT]]
; CHECK-NEXT: #dbg_value(float %r,
    #dbg_value(<2 x float> %v, !4, !DIExpression(), !5)
  %r = call nnan float @llvm.vp.reduce.fmax(float 1.0, <2 x float> %v, <2 x i1> %m, i32 2), !dbg !5
    #dbg_value(float %r, !4, !DIExpression(), !5)
  ret float %r
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "debug", unit: !0)
!4 = !DILocalVariable(name: "x", scope: !3)
!5 = !DILocation(line: 7, scope: !3)
