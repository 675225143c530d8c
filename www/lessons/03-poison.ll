; RUN: irpad run --function answer %s -1 40 2>&1 | FileCheck %s --check-prefix=FAR
; RUN: irpad run --function answer %s 5 2 | FileCheck %s --check-prefix=SET
; RUN: irpad run --function answer %s 5 1 | FileCheck %s --check-prefix=CLEAR
; RUN: opt -S < %s | FileCheck %s

; FAR: {{^}}0{{$}}
; SET: {{^}}1{{$}}
; CLEAR: {{^}}0{{$}}
; CHECK-LABEL: define i1 @has_bit(
; CHECK-NOT: label %
; CHECK-LABEL: define i32 @answer(

; n < 32 && (bits >> n & 1)
define i1 @has_bit(i32 %bits, i32 %n) {
  %fits = icmp ult i32 %n, 32
  %moved = lshr i32 %bits, %n
  %low = trunc i32 %moved to i1
  %both = and i1 %fits, %low
  ret i1 %both
}

define i32 @answer(i32 %bits, i32 %n) {
entry:
  %set = call i1 @has_bit(i32 %bits, i32 %n)
  br i1 %set, label %yes, label %no

yes:
  ret i32 1

no:
  ret i32 0
}

; END.
; COM: # Lesson: Poison and undefined behaviour
; COM: Tab: Lanes
; COM:
; COM: Some instructions have no sensible result for some operands: a shift of an `i32`
; COM: by 32 or more, or an `add nsw` that overflows. They give *poison*.
; COM:
; COM: Making poison does no harm, so a compiler may run such an instruction even where
; COM: the source would have skipped it.
; COM:
; COM: ## Poison spreads
; COM:
; COM: Most instructions give poison if any operand is poison. Even `and` of `false`
; COM: and poison is poison. Three can stop it:
; COM:
; COM: - `select`, which ignores the operand that it does not choose;
; COM: - `phi`, which does the same;
; COM: - `freeze`, which turns poison into some ordinary value.
; COM:
; COM: ## Until it matters
; COM:
; COM: A branch on poison, a division by it or an access through it is *undefined
; COM: behaviour*. Then the whole run has no meaning.
; COM:
; COM: In Lanes, set `%n` to 40 and follow the poison through `@has_bit`.
; COM:
; COM: ## Task
; COM:
; COM: `@has_bit` is C's `&&` with its branch taken out, and `@answer` now has undefined
; COM: behaviour when `n` is 40. Mend `@has_bit`, still without a branch.
; COM:
; COM: ## Hint
; COM:
; COM: When `%fits` is false, the result must not depend on `%low` at all.
; COM:
; COM: ## Solution
; COM:
; COM: This is how LLVM writes `&&` without a branch. To `freeze` `%low` before the
; COM: `and` is right too.
; COM:
; COM: ```diff
; COM: -  %both = and i1 %fits, %low
; COM: +  %both = select i1 %fits, i1 %low, i1 false
; COM: ```
