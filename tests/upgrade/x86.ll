; Old x86 intrinsics become plain IR, and their masks a select.
; RUN: opt -S < %s | FileCheck %s

define <4 x i32> @masked(<4 x i32> %a, <4 x i32> %b, i8 %m) {
  %shifted = call <4 x i32> @llvm.x86.avx512.mask.psll.di.128(<4 x i32> %a, i32 3, <4 x i32> %b, i8 %m)
  %most = call <4 x i32> @llvm.x86.avx512.mask.pmaxu.d.128(<4 x i32> %shifted, <4 x i32> %b, <4 x i32> %a, i8 -1)
  ret <4 x i32> %most
}

define i8 @compare(<2 x i64> %a, ptr %p) {
  %b = call <2 x i64> @llvm.x86.sse41.movntdqa(ptr %p)
  %less = call i8 @llvm.x86.avx512.mask.ucmp.q.128(<2 x i64> %a, <2 x i64> %b, i32 1, i8 -1)
  ret i8 %less
}

define <4 x float> @floats(<4 x float> %a, <4 x i32> %i) {
  %b = call <4 x float> @llvm.x86.sse2.cvtdq2ps(<4 x i32> %i)
  %c = call <4 x float> @llvm.x86.sse41.blendps(<4 x float> %a, <4 x float> %b, i8 5)
  %d = call <4 x float> @llvm.x86.fma.vfnmsub.ps(<4 x float> %a, <4 x float> %b, <4 x float> %c)
  %e = call <4 x float> @llvm.x86.sse41.dpps(<4 x float> %d, <4 x float> %a, i32 255)
  ret <4 x float> %e
}

; CHECK:      define <4 x i32> @masked(<4 x i32> %a, <4 x i32> %b, i8 %m) {
; CHECK-NEXT:   %1 = call <4 x i32> @llvm.x86.sse2.pslli.d(<4 x i32> %a, i32 3)
; CHECK-NEXT:   %2 = bitcast i8 %m to <8 x i1>
; CHECK-NEXT:   %extract = shufflevector <8 x i1> %2, <8 x i1> %2, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
; CHECK-NEXT:   %3 = select <4 x i1> %extract, <4 x i32> %1, <4 x i32> %b
; CHECK-NEXT:   %4 = call <4 x i32> @llvm.umax.v4i32(<4 x i32> %3, <4 x i32> %b)
; CHECK-NEXT:   ret <4 x i32> %4
; CHECK-NEXT: }
; CHECK:      define i8 @compare(<2 x i64> %a, ptr %p) {
; CHECK-NEXT:   %1 = load <2 x i64>, ptr %p, align 16, !nontemporal !0
; CHECK-NEXT:   %2 = icmp ult <2 x i64> %a, %1
; CHECK-NEXT:   %3 = shufflevector <2 x i1> %2, <2 x i1> zeroinitializer, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 2, i32 3, i32 2, i32 3>
; CHECK-NEXT:   %4 = bitcast <8 x i1> %3 to i8
; CHECK-NEXT:   ret i8 %4
; CHECK-NEXT: }
; CHECK:      define <4 x float> @floats(<4 x float> %a, <4 x i32> %i) {
; CHECK-NEXT:   %cvt = sitofp <4 x i32> %i to <4 x float>
; CHECK-NEXT:   %1 = shufflevector <4 x float> %a, <4 x float> %cvt, <4 x i32> <i32 4, i32 1, i32 6, i32 3>
; CHECK-NEXT:   %2 = fneg <4 x float> %a
; CHECK-NEXT:   %3 = fneg <4 x float> %1
; CHECK-NEXT:   %4 = call <4 x float> @llvm.fma.v4f32(<4 x float> %2, <4 x float> %cvt, <4 x float> %3)
; CHECK-NEXT:   %e = call <4 x float> @llvm.x86.sse41.dpps(<4 x float> %4, <4 x float> %a, i8 -1)
; CHECK-NEXT:   ret <4 x float> %e
; CHECK-NEXT: }
; CHECK:      !0 = !{i32 1}
