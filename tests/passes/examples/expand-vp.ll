; RUN: opt -S -passes=expand-vp < %s | FileCheck %s

; LLVM's expander leaves this call as it is. expand-vp rounds all lanes, as the disabled ones may hold anything.

; CHECK: %r = call <4 x float> @llvm.floor.v4f32(<4 x float> %x)
define <4 x float> @floor(<4 x float> %x, <4 x i1> %mask, i32 %evl) {
  %r = call <4 x float> @llvm.vp.floor(<4 x float> %x, <4 x i1> %mask, i32 %evl)
  ret <4 x float> %r
}
