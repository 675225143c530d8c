; RUN: opt -S -passes=instcombine < %s | FileCheck %s
; RUN: opt -S < %s | FileCheck %s --check-prefix=INPUT

define i32 @times8(i32 %x) {
; CHECK-LABEL: @times8(
; CHECK-NEXT: %r = shl i32 %x, 3
  %r = mul i32 8, %x
  ret i32 %r
}

define i32 @quarter(i32 %x) {
; CHECK-LABEL: @quarter(
; CHECK-NEXT: %r = ashr {{.*}}i32 %x, 2
; INPUT: %r = sdiv {{.*}}i32 %x, 4
; INPUT-NEXT: ret i32 %r
  %r = sdiv i32 %x, 4
  ret i32 %r
}

define i1 @grows(i8 %x) {
; CHECK-LABEL: @grows(
; CHECK-NEXT: ret i1 true
; INPUT: %next = add {{.*}}i8 %x, 1
; INPUT-NEXT: %r = icmp sgt i8 %next, %x
; INPUT-NEXT: ret i1 %r
  %next = add i8 %x, 1
  %r = icmp sgt i8 %next, %x
  ret i1 %r
}

; END.
; COM: # Lesson: What InstCombine may assume
; COM: Tab: Lanes
; COM:
; COM: `instcombine` looks at an instruction and those that feed it, and puts a simpler or
; COM: more usual form in their place. It is LLVM's own pass, so load LLVM if RUN 1 has
; COM: not run.
; COM:
; COM: In `@times8`, the constant goes to the right and the `mul` becomes a `shl`. That is
; COM: the *canonical* form: later passes need to know only this one way to write it.
; COM:
; COM: ## Right for every input
; COM:
; COM: `@quarter` keeps its `sdiv`. A division rounds towards zero and a shift rounds
; COM: down, so for -1 one gives 0 and the other -1.
; COM:
; COM: `@grows` looks always true, and After shows the one input for which it is not:
; COM: 127 + 1 wraps to -128.
; COM:
; COM: A flag such as `nsw`, `nuw` or `exact` makes the result poison for some inputs. A
; COM: pass may put any value in the place of poison, so those inputs no longer stand in
; COM: its way.
; COM:
; COM: ## Task
; COM:
; COM: Add one flag to each of `@quarter` and `@grows`, so that `instcombine` makes a
; COM: shift of the first and a constant of the second.
; COM:
; COM: ## Hint
; COM:
; COM: Rule out a division that leaves a remainder, and an addition that wraps. The
; COM: comparison is signed.
; COM:
; COM: ## Solution
; COM:
; COM: `exact` promises that nothing is rounded, and `nsw` that 127 is not passed. Clang
; COM: puts `nsw` on an addition of two `int`s, and `exact` on the division in a
; COM: difference of pointers.
; COM:
; COM: ```diff
; COM: -  %r = sdiv i32 %x, 4
; COM: +  %r = sdiv exact i32 %x, 4
; COM: ```
; COM:
; COM: ```diff
; COM: -  %next = add i8 %x, 1
; COM: +  %next = add nsw i8 %x, 1
; COM: ```
