; RUN: llc -mtriple=riscv64 -mattr=+v < %s | FileCheck %s

; irpad has no llc, so After shows a recording of what llc 22 printed.
; The checks are live. Edit the IR or the command, and the recording is
; out of date until you paste a new one.

define <4 x i32> @divide(<4 x i32> %a, <4 x i32> %b, <4 x i1> %mask, i32 zeroext %evl) nounwind {
; CHECK-LABEL: divide:
; CHECK:       vsetvli zero, a0, e32
; CHECK-NEXT:  vdiv.vv [[Q:v[0-9]+]], [[Q]], {{v[0-9]+}}, v0.t
; CHECK-NEXT:  ret
  %q = call <4 x i32> @llvm.vp.sdiv(<4 x i32> %a, <4 x i32> %b, <4 x i1> %mask, i32 %evl)
  ret <4 x i32> %q
}
