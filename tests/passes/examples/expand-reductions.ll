; Integers can be added in any order, so each step halves the vector. Floats go lane by lane, unless reassoc.
; RUN: opt -S -passes=expand-reductions < %s | FileCheck %s

; CHECK-LABEL: define i32 @sum(
; CHECK-NEXT: shufflevector {{.*}} <i32 2, i32 3, i32 poison, i32 poison>
; CHECK-NEXT: %bin.rdx = add <4 x i32> %v, %rdx.shuf
; CHECK-NEXT: shufflevector {{.*}} <i32 1, i32 poison, i32 poison, i32 poison>
define i32 @sum(<4 x i32> %v) {
  %r = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %v)
  ret i32 %r
}

; CHECK-LABEL: define float @ordered(
; CHECK-NEXT: %1 = extractelement <2 x float> %v, i32 0
; CHECK-NEXT: %bin.rdx = fadd float %start, %1
define float @ordered(float %start, <2 x float> %v) {
  %r = call float @llvm.vector.reduce.fadd.v2f32(float %start, <2 x float> %v)
  ret float %r
}
