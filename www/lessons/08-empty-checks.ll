; RUN: split-file %s %t
; RUN: opt -S < %t/right.ll | FileCheck %s
; RUN: opt -S < %t/wrong-constant.ll | not FileCheck %s
; RUN: opt -S < %t/wrong-shift.ll | not FileCheck %s
; RUN: opt -S < %t/wrong-result.ll | not FileCheck %s

; CHECK-LABEL: define i32 @half_up(
; CHECK: %up = add i32 %x, 1
; CHECK %half = lshr i32 %up, 1
; CHEKC: ret i32 %half

;--- right.ll
define i32 @half_up(i32 %x) {
  %up = add i32 %x, 1
  %half = lshr i32 %up, 1
  ret i32 %half
}

;--- wrong-constant.ll
define i32 @half_up(i32 %x) {
  %up = add i32 %x, 16
  %half = lshr i32 %up, 1
  ret i32 %half
}

;--- wrong-shift.ll
define i32 @half_up(i32 %x) {
  %up = add i32 %x, 1
  %half = ashr i32 %up, 1
  ret i32 %half
}

;--- wrong-result.ll
define i32 @half_up(i32 %x) {
  %up = add i32 %x, 1
  %half = lshr i32 %up, 1
  ret i32 %up
}

; END.
; COM: # Lesson: Checks that test nothing
; COM: Tab: Problems
; COM:
; COM: A failing check gets mended. One that cannot fail may stay for years, while
; COM: everybody believes that the code is tested.
; COM:
; COM: To FileCheck, whatever is not exactly a directive is a comment. It says nothing of
; COM: a missing colon, a misspelt prefix, or a prefix that no `RUN:` line names. irpad
; COM: lists these under Problems.
; COM:
; COM: ## Matching too little
; COM:
; COM: A pattern need only match *part* of a line. `ret i32 %r` also matches
; COM: `ret i32 %r2`, and no tool can know that you meant otherwise. End the pattern with
; COM: `{{$}}` to match the end of the line, or give FileCheck `--match-full-lines`.
; COM:
; COM: The sure way to trust a check is to see it fail on a wrong output.
; COM:
; COM: ## Task
; COM:
; COM: These checks seem to cover every instruction, yet they accept three wrong outputs.
; COM: Mend the directives, and not the RUN lines, so that each is rejected.
; COM:
; COM: ## Hint
; COM:
; COM: Problems names two of the mistakes. For the third, select RUN 3 and click the
; COM: `add` directive in Checks to see what it matched.
; COM:
; COM: ## Solution
; COM:
; COM: `1` was the start of `16`, and the other two lines were comments.
; COM:
; COM: ```diff
; COM: -; CHECK: %up = add i32 %x, 1
; COM: -; CHECK %half = lshr i32 %up, 1
; COM: -; CHEKC: ret i32 %half
; COM: +; CHECK: %up = add i32 %x, 1{{$}}
; COM: +; CHECK: %half = lshr i32 %up, 1{{$}}
; COM: +; CHECK: ret i32 %half{{$}}
; COM: ```
