; The rules that only expand-vp has.
; RUN: opt -S -passes=expand-vp -verify-each < %s | FileCheck %s

define <4 x i8> @reverse_by_a_constant(<4 x i8> %v) {
; CHECK-LABEL: @reverse_by_a_constant(
; CHECK-NEXT: %1 = shufflevector <4 x i8> %v, <4 x i8> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
; CHECK-NEXT: %r = shufflevector <4 x i8> %1, <4 x i8> poison, <4 x i32> <i32 1, i32 2, i32 3, i32 poison>
  %r = call <4 x i8> @llvm.experimental.vp.reverse(<4 x i8> %v, <4 x i1> splat (i1 true), i32 3)
  ret <4 x i8> %r
}

define <vscale x 2 x i8> @reverse(<vscale x 2 x i8> %v, i32 %n) {
; CHECK-LABEL: @reverse(
; CHECK: [[REVERSED:%.*]] = call {{.*}} @llvm.vector.reverse
; CHECK: sub i32 %scalable_size, %n
; CHECK: %r = call {{.*}} @llvm.experimental.vector.compress.nxv2i8(<vscale x 2 x i8> [[REVERSED]],
  %r = call <vscale x 2 x i8> @llvm.experimental.vp.reverse(<vscale x 2 x i8> %v, <vscale x 2 x i1> splat (i1 true), i32 %n)
  ret <vscale x 2 x i8> %r
}

; A stride of -12 keeps 4 of the base's 16 bytes of alignment.
define <2 x i32> @strided(ptr %p, <2 x i1> %m) {
; CHECK-LABEL: @strided(
; CHECK-NEXT: %1 = getelementptr i8, ptr %p, <2 x i64> <i64 0, i64 -12>
; CHECK-NEXT: %r = call <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr> align 4 %1, <2 x i1> %m, <2 x i32> poison)
  %r = call <2 x i32> @llvm.experimental.vp.strided.load(ptr align 16 %p, i8 -12, <2 x i1> %m, i32 2)
  ret <2 x i32> %r
}

define <2 x i64> @gather(<2 x ptr> %p, <2 x i1> %m) {
; CHECK-LABEL: @gather(
; CHECK-NEXT: %1 = select <2 x i1> <i1 true, i1 false>, <2 x i1> %m, <2 x i1> zeroinitializer
; CHECK-NEXT: @llvm.masked.gather.v2i64.v2p0(<2 x ptr> align 4 %p, <2 x i1> %1,
  %r = call <2 x i64> @llvm.vp.gather(<2 x ptr> %p, <2 x i1> %m, i32 1)
  ret <2 x i64> %r
}

define <2 x i1> @strict(<2 x float> %a, <2 x i1> %m) strictfp {
; CHECK-LABEL: @strict(
; CHECK-NEXT: %1 = select <2 x i1> %m, <2 x float> %a, <2 x float> splat (float 1.000000e+00)
; CHECK-NEXT: %root = call <2 x float> @llvm.experimental.constrained.sqrt.v2f32(<2 x float> %1, metadata !"round.dynamic", metadata !"fpexcept.strict") [[STRICT:#[0-9]+]]
; CHECK-NEXT: %size = call <2 x float> @llvm.fabs.v2f32(<2 x float> %root) [[STRICT]]
; CHECK-NEXT: %less = call <2 x i1> @llvm.experimental.constrained.fcmp.v2f32(<2 x float> %size, <2 x float> %a, metadata !"olt", metadata !"fpexcept.strict") [[STRICT]]
; CHECK: attributes [[STRICT]] = { strictfp }
  %root = call <2 x float> @llvm.vp.sqrt(<2 x float> %a, <2 x i1> %m, i32 2) strictfp
  %size = call <2 x float> @llvm.vp.fabs(<2 x float> %root, <2 x i1> %m, i32 2) strictfp
  %less = call <2 x i1> @llvm.vp.fcmp(<2 x float> %size, <2 x float> %a, metadata !"olt", <2 x i1> splat (i1 true), i32 2) strictfp
  ret <2 x i1> %less
}
