; Without masked loads in hardware, each lane gets a branch of its own.
; RUN: opt -S -passes=scalarize-masked-mem-intrin < %s | FileCheck %s

; CHECK: %scalar_mask = bitcast <2 x i1> %mask to i2
; CHECK: br i1 {{.*}}, label %cond.load, label %else
; CHECK: load i32, ptr {{.*}}, align 4
; CHECK: %res.phi.else = phi <2 x i32> [ {{.*}}, %cond.load ], [ %other, %entry ]
; CHECK: ret <2 x i32> %res.phi.else3
define <2 x i32> @load(ptr %p, <2 x i1> %mask, <2 x i32> %other) {
entry:
  %v = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr align 8 %p, <2 x i1> %mask, <2 x i32> %other)
  ret <2 x i32> %v
}
