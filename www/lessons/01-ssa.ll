; RUN: opt -S < %s | FileCheck %s
; RUN: irpad run --function triangle %s 4 | FileCheck %s --check-prefix=FOUR
; RUN: irpad run --function triangle %s 100 | FileCheck %s --check-prefix=HUNDRED

; CHECK-COUNT-2: = phi i32
; FOUR: {{^}}10{{$}}
; HUNDRED: {{^}}5050{{$}}

define i32 @triangle(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 1, %entry ], [ %i.next, %loop ]
  %sum.next = add i32 0, %i
  %i.next = add i32 %i, 1
  %again = icmp ule i32 %i.next, %n
  br i1 %again, label %loop, label %exit

exit:
  ret i32 %sum.next
}

; END.
; COM: # Lesson: SSA and phi
; COM: Tab: None
; COM:
; COM: LLVM IR is in *static single assignment* form, or SSA: exactly one instruction
; COM: defines each `%name`. There is no `i = i + 1`. There is a new value, `%i.next`.
; COM:
; COM: Before holds a test that you can edit. Its `RUN:` lines run on each keystroke,
; COM: and the bar above shows which of them pass.
; COM:
; COM: ## Where paths meet
; COM:
; COM: The block `loop` is entered from `entry` and from itself, and `i` differs
; COM: between the two. A `phi` picks a value by the edge that was just taken:
; COM:
; COM: ```
; COM: %i = phi i32 [ 1, %entry ], [ %i.next, %loop ]
; COM: ```
; COM:
; COM: Phis stand first in their block, with one pair for each edge into it. The
; COM: Graph tab, at the foot of the page, draws the blocks and their edges.
; COM:
; COM: ## Task
; COM:
; COM: `@triangle` should return 1 + 2 + … + n, but it forgets the sum on each trip
; COM: round the loop. Carry the sum from one trip to the next.
; COM:
; COM: ## Hint
; COM:
; COM: The sum needs what `%i` has: a value on the way in, and a value from the trip
; COM: before. A phi may name a value that is defined further down.
; COM:
; COM: ## Solution
; COM:
; COM: Each variable that a loop changes becomes a phi in the loop's first block.
; COM:
; COM: ```diff
; COM: -  %sum.next = add i32 0, %i
; COM: +  %sum = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
; COM: +  %sum.next = add i32 %sum, %i
; COM: ```
