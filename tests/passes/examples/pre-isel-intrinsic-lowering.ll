; RUN: opt -S -mtriple=x86_64 -passes=pre-isel-intrinsic-lowering < %s | FileCheck %s

; x86 has no VP instructions. An addition cannot trap, so it loses its mask and its EVL.
; A division can, so the EVL goes into the mask and the disabled lanes divide by one.

; CHECK: add <4 x i32> %a, %b
; CHECK: [[SAFE:%.*]] = select <4 x i1> %{{.*}}, <4 x i32> %b, <4 x i32> splat (i32 1)
; CHECK: udiv <4 x i32> %{{.*}}, [[SAFE]]
define <4 x i32> @ratio(<4 x i32> %a, <4 x i32> %b, <4 x i1> %mask, i32 %evl) {
  %sum = call <4 x i32> @llvm.vp.add(<4 x i32> %a, <4 x i32> %b, <4 x i1> %mask, i32 %evl)
  %r = call <4 x i32> @llvm.vp.udiv(<4 x i32> %sum, <4 x i32> %b, <4 x i1> %mask, i32 %evl)
  ret <4 x i32> %r
}
