; RUN: split-file %s %t
; RUN: irpad validate %t/spec.ll %t/mine.ll | FileCheck %s
; RUN: opt -S < %t/mine.ll | FileCheck %s --check-prefix=PLAIN

; CHECK: no counterexample
; PLAIN-NOT: @llvm.vp.

;--- mine.ll
define <4 x i32> @divide(<4 x i32> %a, <4 x i32> %b, <4 x i1> %mask) {
  %q = sdiv <4 x i32> %a, %b
  %r = select <4 x i1> %mask, <4 x i32> %q, <4 x i32> poison
  ret <4 x i32> %r
}

;--- spec.ll
define <4 x i32> @divide(<4 x i32> %a, <4 x i32> %b, <4 x i1> %mask) {
  %r = call <4 x i32> @llvm.vp.sdiv.v4i32(<4 x i32> %a, <4 x i32> %b, <4 x i1> %mask, i32 4)
  ret <4 x i32> %r
}

; END.
; COM: # Lesson: Safe divisors
; COM: Tab: Lanes
; COM:
; COM: `vp.add` is easy to expand: add all lanes. The disabled ones were to be poison, and
; COM: any value may stand in for poison.
; COM:
; COM: Division differs. `sdiv` has undefined behaviour if *any* lane divides by zero, or
; COM: divides the least integer by −1. And a lane is often disabled just because its
; COM: divisor is zero:
; COM:
; COM: ```
; COM: if (b[i]) a[i] /= b[i];
; COM: ```
; COM:
; COM: ## Too late to mask
; COM:
; COM: `mine.ll` divides first, and drops the disabled lanes afterwards. That works for
; COM: poison, which is a value. Undefined behaviour is an event, and no later `select`
; COM: takes it back.
; COM:
; COM: In Lanes, put a 0 into a lane of `%b` that is masked off.
; COM:
; COM: ## Task
; COM:
; COM: Make `mine.ll` right for every input on which `spec.ll` is defined, without a VP
; COM: call.
; COM:
; COM: ## Hint
; COM:
; COM: Use the mask *before* the division. Which divisor is safe whatever the dividend?
; COM:
; COM: ## Solution
; COM:
; COM: Disabled lanes divide by one, and their results need no mask. The pass `expand-vp`
; COM: does the same.
; COM:
; COM: ```diff
; COM: -  %q = sdiv <4 x i32> %a, %b
; COM: -  %r = select <4 x i1> %mask, <4 x i32> %q, <4 x i32> poison
; COM: +  %safe = select <4 x i1> %mask, <4 x i32> %b, <4 x i32> splat (i32 1)
; COM: +  %r = sdiv <4 x i32> %a, %safe
; COM: ```
