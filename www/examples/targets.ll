; RUN: opt -S -passes=pre-isel-intrinsic-lowering -mtriple=riscv64 -mattr=+v < %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,KEPT
; RUN: opt -S -passes=pre-isel-intrinsic-lowering -mtriple=x86_64 < %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,EXPANDED
; RUN: opt -S -passes=pre-isel-intrinsic-lowering -mtriple=aarch64 < %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,EXPANDED

; RISC-V's vector unit takes a mask and a length, so it keeps the call.
; The others get a plain multiplication: it cannot trap, so it may run
; on the disabled lanes too. Pick a RUN line above to see each result.

define <4 x i32> @square(<4 x i32> %x, <4 x i1> %mask, i32 %evl) {
; CHECK-LABEL:   define <4 x i32> @square(
; KEPT-NEXT:     [[R:%.*]] = call <4 x i32> @llvm.vp.mul.v4i32(
; EXPANDED-NEXT: [[R:%.*]] = mul <4 x i32> %x, %x
; CHECK-NEXT:    ret <4 x i32> [[R]]
  %r = call <4 x i32> @llvm.vp.mul(<4 x i32> %x, <4 x i32> %x, <4 x i1> %mask, i32 %evl)
  ret <4 x i32> %r
}
