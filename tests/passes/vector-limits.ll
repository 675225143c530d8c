; RUN: not irpad opt -S -passes=scalarize-masked-mem-intrin < %s 2>&1 | FileCheck %s --check-prefix=WIDE
; RUN: not irpad opt -S -passes=scalarize-masked-mem-intrin -mtriple=thumbv8.1m.main -mattr=+mve < %s 2>&1 | FileCheck %s --check-prefix=MVE
; RUN: irpad opt -S -passes=expand-reductions < %s 2>&1 | FileCheck %s --check-prefix=SCALABLE

define float @f(ptr %p, <4 x i1> %m, <vscale x 2 x float> %v) {
  ; WIDE: :[[@LINE+1]]:3: error: irpad scalarizes at most 4096 lanes
  %wide = call <8192 x i8> @llvm.masked.load.v8192i8.p0(ptr %p, <8192 x i1> poison, <8192 x i8> poison)
  ; MVE: :[[@LINE+1]]:3: warning: irpad does not model this vector unit
  %narrow = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr %p, <4 x i1> %m, <4 x i32> poison)
  ; SCALABLE: :[[@LINE+1]]:3: warning: LLVM 22 expands this reduction as if vscale were 1
  %sum = call float @llvm.vector.reduce.fadd.nxv2f32(float 0.0, <vscale x 2 x float> %v)
  ret float %sum
}
