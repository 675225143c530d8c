; RUN: split-file %s %t
; RUN: opt -S -passes=pre-isel-intrinsic-lowering < %t/mine.ll -o %t/lowered.ll
; RUN: irpad validate %t/spec.ll %t/lowered.ll | FileCheck %s

; CHECK: no counterexample

;--- mine.ll
define <4 x i32> @backwards(ptr %p, i32 %evl) {
  %v = call <4 x i32> @llvm.vp.load.v4i32.p0(ptr align 4 %p, <4 x i1> splat (i1 true), i32 %evl)
  %mine = call <4 x i32> @llvm.experimental.vp.reverse.v4i32(<4 x i32> %v, <4 x i1> splat (i1 true), i32 %evl)
  ret <4 x i32> %mine
}

;--- spec.ll
define <4 x i32> @backwards(ptr %p, i32 %evl) {
  %forwards = call <4 x i32> @llvm.vp.load.v4i32.p0(ptr align 4 %p, <4 x i1> splat (i1 true), i32 %evl)
  %r = call <4 x i32> @llvm.experimental.vp.reverse.v4i32(<4 x i32> %forwards, <4 x i1> splat (i1 true), i32 %evl)
  ret <4 x i32> %r
}

; END.
; COM: # Lesson: A fault in LLVM's reverse
; COM: Tab: Lanes
; COM:
; COM: For a target without an EVL, LLVM 22's `pre-isel-intrinsic-lowering` folds the EVL
; COM: into the mask, and then sets the EVL to the number of lanes. That is sound when the
; COM: EVL only switches lanes off.
; COM:
; COM: For `vp.reverse` it does more. Lane *i* of the result is lane EVL − 1 − *i* of the
; COM: operand. With an EVL of 2, `<10, 20, 30, 40>` gives 20 and 10. After the pass it
; COM: gives 40 and 30.
; COM:
; COM: ## A real miscompilation
; COM:
; COM: `mine.ll` and `spec.ll` start out the same, yet `irpad validate` tells them apart
; COM: once the pass has run on one. Select RUN 2 to see the EVL become 4. irpad prints what
; COM: LLVM prints there, and warns.
; COM:
; COM: A test that only matches the pass's text would never notice. It takes one that
; COM: knows what the IR means.
; COM:
; COM: ## Task
; COM:
; COM: Work around the fault. Rewrite `mine.ll` so that it still loads EVL elements in
; COM: reverse order *after* LLVM's pass has run.
; COM:
; COM: ## Hint
; COM:
; COM: Put the length into an address, which the pass leaves alone. This call loads from
; COM: `%q`, then from 4 bytes lower, and so on:
; COM:
; COM: ```
; COM: call <4 x i32> @llvm.experimental.vp.strided.load(ptr align 4 %q, i64 -4, <4 x i1> splat (i1 true), i32 %evl)
; COM: ```
; COM:
; COM: ## Solution
; COM:
; COM: The EVL of the load only switches lanes off, so the pass may fold it. irpad's own
; COM: `expand-vp` needs no such help.
; COM:
; COM: ```diff
; COM: -  %v = call <4 x i32> @llvm.vp.load.v4i32.p0(ptr align 4 %p, <4 x i1> splat (i1 true), i32 %evl)
; COM: -  %mine = call <4 x i32> @llvm.experimental.vp.reverse.v4i32(<4 x i32> %v, <4 x i1> splat (i1 true), i32 %evl)
; COM: +  %last = sub i32 %evl, 1
; COM: +  %q = getelementptr i32, ptr %p, i32 %last
; COM: +  %mine = call <4 x i32> @llvm.experimental.vp.strided.load(ptr align 4 %q, i64 -4, <4 x i1> splat (i1 true), i32 %evl)
; COM: ```
