; RUN: split-file %s %t
; RUN: irpad validate %t/spec.ll %t/mine.ll | FileCheck %s
; RUN: opt -S < %t/mine.ll | FileCheck %s --check-prefix=PLAIN

; CHECK: no counterexample
; PLAIN-NOT: @llvm.vp.

;--- mine.ll
define i8 @greatest(i8 %start, <4 x i8> %v, <4 x i1> %mask) {
  %filled = select <4 x i1> %mask, <4 x i8> %v, <4 x i8> zeroinitializer
  %r = call i8 @llvm.vector.reduce.smax.v4i8(<4 x i8> %filled)
  ret i8 %r
}

;--- spec.ll
define i8 @greatest(i8 %start, <4 x i8> %v, <4 x i1> %mask) {
  %r = call i8 @llvm.vp.reduce.smax.v4i8(i8 %start, <4 x i8> %v, <4 x i1> %mask, i32 4)
  ret i8 %r
}

; END.
; COM: # Lesson: Reductions
; COM: Tab: Lanes
; COM:
; COM: A *reduction* folds a vector into one value, such as its sum or its greatest lane.
; COM: `vp.reduce.*` folds a start value and the enabled lanes. With no lane enabled, it
; COM: gives the start value.
; COM:
; COM: The plain `vector.reduce.*` folds every lane, so here the disabled ones cannot hold
; COM: just anything.
; COM:
; COM: ## Neutral elements
; COM:
; COM: They are filled with a value that changes no result:
; COM:
; COM: - 0 for `add`, `or` and `xor`;
; COM: - 1 for `mul`;
; COM: - all ones for `and`;
; COM: - −0.0 for `fadd`, because +0.0 would turn a sum of −0.0 into +0.0.
; COM:
; COM: ## Task
; COM:
; COM: `mine.ll` should give the signed maximum, as `spec.ll` does. It has two mistakes.
; COM: Mend both, without a VP call.
; COM:
; COM: ## Hint
; COM:
; COM: What happens when all enabled lanes are negative? And where is `%start`? The
; COM: scalar maximum is `@llvm.smax.i8`.
; COM:
; COM: ## Solution
; COM:
; COM: No `i8` is less than −128, so that value never wins over another.
; COM:
; COM: ```diff
; COM: -  %filled = select <4 x i1> %mask, <4 x i8> %v, <4 x i8> zeroinitializer
; COM: -  %r = call i8 @llvm.vector.reduce.smax.v4i8(<4 x i8> %filled)
; COM: +  %filled = select <4 x i1> %mask, <4 x i8> %v, <4 x i8> splat (i8 -128)
; COM: +  %lanes = call i8 @llvm.vector.reduce.smax.v4i8(<4 x i8> %filled)
; COM: +  %r = call i8 @llvm.smax.i8(i8 %start, i8 %lanes)
; COM: ```
