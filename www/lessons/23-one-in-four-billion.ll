; RUN: irpad validate %s | FileCheck %s

; CHECK: @src: {{proved|no counterexample}}
define i32 @src(i32 %x) {
  %wide = zext i32 %x to i64
  %next = add i64 %wide, 1
  %half = lshr i64 %next, 1
  %r = trunc i64 %half to i32
  ret i32 %r
}

define i32 @tgt(i32 %x) {
  %next = add i32 %x, 1
  %r = lshr i32 %next, 1
  ret i32 %r
}

; END.
; COM: # Lesson: One input in four billion
; COM: Tab: Lanes
; COM: `@src` halves a number and rounds up. It works in 64 bits, and `@tgt` is an attempt to do without them.
; COM: The two agree on 4,294,967,295 inputs, and differ on one. A million random tests would almost surely pass.
; COM: ## A search and a proof
; COM: "Same meaning?" first tries inputs, the extreme ones among them, and here that is enough. Click it to see the input.
; COM:
; COM: A search that finds nothing has only not looked everywhere. Press **Prove** then, and Z3 answers for all inputs at once.
; COM: ## Task
; COM: Repair `@tgt`, in 32 bits. Then prove it.
; COM: ## Hint
; COM: `%x + 1` wraps. What is left of a number once you take away its half, rounded down?
; COM: ## Solution
; COM: The difference never wraps, as the half is at most the number.
; COM: ```diff
; COM: -  %next = add i32 %x, 1
; COM: -  %r = lshr i32 %next, 1
; COM: +  %less = lshr i32 %x, 1
; COM: +  %r = sub i32 %x, %less
; COM: ```
