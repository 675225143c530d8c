; RUN: split-file %s %t
; RUN: opt -S < %t/input.ll | FileCheck %s
; RUN: opt -S -passes=instnamer < %t/input.ll | FileCheck %s
; RUN: opt -S < %t/swapped.ll | not FileCheck %s

; CHECK-LABEL: define i32 @squares(
; CHECK: %1 = mul i32 %a, %a
; CHECK: %2 = mul i32 %b, %b
; CHECK: sub i32 %1, %2

;--- input.ll
define i32 @squares(i32 %a, i32 %b) {
  %1 = mul i32 %a, %a
  %2 = mul i32 %b, %b
  %3 = sub i32 %1, %2
  ret i32 %3
}

;--- swapped.ll
define i32 @squares(i32 %a, i32 %b) {
  %1 = mul i32 %a, %a
  %2 = mul i32 %b, %b
  %3 = sub i32 %2, %1
  ret i32 %3
}

; END.
; COM: # Lesson: Variables
; COM: Tab: None
; COM:
; COM: The names of values mean nothing, and they change when a pass does. A directive
; COM: that spells out `%1` fails on output that is still right.
; COM:
; COM: `{{…}}` holds a regular expression, so `{{%.*}}` matches any name. But it forgets
; COM: what it matched, and cannot say *which* value an instruction uses.
; COM:
; COM: ## Capture, then use
; COM:
; COM: `[[NAME:regex]]` matches the expression and remembers the text. A later `[[NAME]]`
; COM: matches that same text:
; COM:
; COM: ```
; COM: ; CHECK: [[SUM:%.*]] = add i32 %x, 1
; COM: ; CHECK: ret i32 [[SUM]]
; COM: ```
; COM:
; COM: Point at a variable in Before to see its value in After.
; COM:
; COM: ## Task
; COM:
; COM: RUN 3 renames the values, and the directives fail. Rewrite them to accept any
; COM: names, and still to reject RUN 4, which subtracts the wrong way round.
; COM:
; COM: ## Hint
; COM:
; COM: Capture the result of each `mul` in a variable of its own.
; COM:
; COM: ## Solution
; COM:
; COM: The directives now follow the flow of data. LLVM's `update_test_checks.py` writes
; COM: them in this style.
; COM:
; COM: ```diff
; COM: -; CHECK: %1 = mul i32 %a, %a
; COM: -; CHECK: %2 = mul i32 %b, %b
; COM: -; CHECK: sub i32 %1, %2
; COM: +; CHECK: [[A2:%.*]] = mul i32 %a, %a
; COM: +; CHECK: [[B2:%.*]] = mul i32 %b, %b
; COM: +; CHECK: sub i32 [[A2]], [[B2]]
; COM: ```
