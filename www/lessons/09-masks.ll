; RUN: split-file %s %t
; RUN: irpad validate %t/spec.ll %t/mine.ll | FileCheck %s
; RUN: opt -S < %t/mine.ll | FileCheck %s --check-prefix=PLAIN

; CHECK: no counterexample
; PLAIN-NOT: @llvm.vp.

;--- mine.ll
define <4 x i32> @merge(<4 x i32> %a, <4 x i32> %b, <4 x i1> %mask, i32 %evl) {
  %first = insertelement <4 x i32> poison, i32 %evl, i32 0
  %evls = shufflevector <4 x i32> %first, <4 x i32> poison, <4 x i32> zeroinitializer
  %r = select <4 x i1> %mask, <4 x i32> %a, <4 x i32> %b
  ret <4 x i32> %r
}

;--- spec.ll
define <4 x i32> @merge(<4 x i32> %a, <4 x i32> %b, <4 x i1> %mask, i32 %evl) {
  %r = call <4 x i32> @llvm.vp.merge.v4i32(<4 x i1> %mask, <4 x i32> %a, <4 x i32> %b, i32 %evl)
  ret <4 x i32> %r
}

; END.
; COM: # Lesson: Masks and the EVL
; COM: Tab: Lanes
; COM:
; COM: A vector instruction works on all of its *lanes*. A vector-predicated (VP)
; COM: intrinsic works on some, and has two ways to say which:
; COM:
; COM: - The **mask** has a bit for each lane. It stands for an `if` in a loop's body.
; COM: - The **explicit vector length**, or EVL, counts lanes from the first. It stands
; COM:   for the loop's last, short trip.
; COM:
; COM: Lane *i* is enabled if its mask bit is set and *i* < EVL.
; COM:
; COM: ## Disabled lanes
; COM:
; COM: Most VP intrinsics give poison in a disabled lane. `vp.merge` is the one that says
; COM: what goes there: it takes `%a` in the enabled lanes, and `%b` in all others.
; COM:
; COM: Lanes runs `spec.ll` as Before and `mine.ll` as After. Click the mask's bits and
; COM: move the EVL.
; COM:
; COM: ## Task
; COM:
; COM: For a target without an EVL, the compiler turns the EVL into a mask. Finish that
; COM: job in `mine.ll`, without a VP call. `irpad validate` looks for an input on which
; COM: it differs from `spec.ll`. Like Lanes, it calls the two After and Before.
; COM:
; COM: ## Hint
; COM:
; COM: `%evls` holds the EVL in each lane. Compare `<i32 0, i32 1, i32 2, i32 3>` with it.
; COM: A mask bit past the EVL may be poison, so join the two masks as you mended `&&` in
; COM: the lesson on poison.
; COM:
; COM: ## Solution
; COM:
; COM: The comparison is true for the first EVL lanes. With `and`, a poison bit past the
; COM: EVL would reach the result.
; COM:
; COM: ```diff
; COM: -  %r = select <4 x i1> %mask, <4 x i32> %a, <4 x i32> %b
; COM: +  %below = icmp ult <4 x i32> <i32 0, i32 1, i32 2, i32 3>, %evls
; COM: +  %on = select <4 x i1> %below, <4 x i1> %mask, <4 x i1> zeroinitializer
; COM: +  %r = select <4 x i1> %on, <4 x i32> %a, <4 x i32> %b
; COM: ```
