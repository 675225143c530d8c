; RUN: split-file %s %t
; RUN: opt -S -passes=mem2reg < %t/input.ll | FileCheck %s
; RUN: opt -S < %t/input.ll | not FileCheck %s
; RUN: opt -S < %t/wrong.ll | not FileCheck %s

; CHECK-LABEL: define i32 @twice(

;--- input.ll
define i32 @twice(i32 %x) {
  %slot = alloca i32, align 4
  store i32 %x, ptr %slot, align 4
  %copy = load i32, ptr %slot, align 4
  %sum = add i32 %copy, %copy
  ret i32 %sum
}

;--- wrong.ll
define i32 @twice(i32 %x) {
  %sum = add i32 %x, %x
  ret i32 %x
}

; END.
; COM: # Lesson: Your first directive
; COM: Tab: None
; COM:
; COM: Most of LLVM's tests run a tool and pipe its output to FileCheck, which looks for
; COM: the *directives* in the test's comments:
; COM:
; COM: - `CHECK: text` finds the text anywhere after the last match.
; COM: - `CHECK-NEXT: text` finds it on the very next line.
; COM: - `CHECK-LABEL: text` finds a line that starts a section, such as a function.
; COM:   Other directives cannot match outside their section.
; COM:
; COM: ## A test must be able to fail
; COM:
; COM: `split-file` cuts this file at each `;---`. RUN 2 is the test itself: the
; COM: directives must accept what `mem2reg` prints.
; COM:
; COM: RUN 3 and RUN 4 play a broken pass. One leaves the input as it is, and one returns
; COM: the wrong value. `not FileCheck` passes only if the directives *reject* that
; COM: output. Click each RUN in the bar to see its output in After.
; COM:
; COM: ## Task
; COM:
; COM: Add directives under the label, so that the right output is accepted and both
; COM: wrong ones are rejected.
; COM:
; COM: ## Hint
; COM:
; COM: Select RUN 2. What does its `add` have that RUN 3's lacks? What does its `ret`
; COM: have that RUN 4's lacks?
; COM:
; COM: ## Solution
; COM:
; COM: The first directive shows that the load is gone, and the second that the sum is
; COM: returned.
; COM:
; COM: ```diff
; COM:  ; CHECK-LABEL: define i32 @twice(
; COM: +; CHECK: %sum = add i32 %x, %x
; COM: +; CHECK-NEXT: ret i32 %sum
; COM: ```
