; RUN: opt -S -passes=pre-isel-intrinsic-lowering < %s | FileCheck %s

; A reduction must ignore its disabled lanes. The expander fills them
; with a value that changes nothing, then reduces the whole vector.

; No i8 is greater than 127, so it never wins a minimum.
define i8 @smallest(i8 %start, <8 x i8> %v, <8 x i1> %mask) {
; CHECK-LABEL: define i8 @smallest(
; CHECK-NEXT:  [[FILLED:%.*]] = select <8 x i1> %mask, <8 x i8> %v, <8 x i8> splat (i8 127)
; CHECK-NEXT:  [[MIN:%.*]] = call i8 @llvm.vector.reduce.smin.v8i8(<8 x i8> [[FILLED]])
; CHECK-NEXT:  call i8 @llvm.smin.i8(i8 [[MIN]], i8 %start)
  %r = call i8 @llvm.vp.reduce.smin(i8 %start, <8 x i8> %v, <8 x i1> %mask, i32 8)
  ret i8 %r
}

; Adding +0.0 would turn a sum of -0.0 into +0.0, so the filler is -0.0.
; Try it: write "call nsz float", which says that the sign does not matter.
define float @sum(float %start, <4 x float> %v, <4 x i1> %mask) {
; CHECK-LABEL: define float @sum(
; CHECK-NEXT:  [[FILLED:%.*]] = select <4 x i1> %mask, <4 x float> %v, <4 x float> splat (float -0.0{{0+}}e+00)
; CHECK-NEXT:  @llvm.vector.reduce.fadd.v4f32(float %start, <4 x float> [[FILLED]])
  %r = call float @llvm.vp.reduce.fadd(float %start, <4 x float> %v, <4 x i1> %mask, i32 4)
  ret float %r
}
