; RUN: split-file %s %t
; RUN: opt -S -passes=dce < %t/early.ll | FileCheck %s
; RUN: opt -S -passes=dce < %t/late.ll | FileCheck %s
; RUN: opt -S < %t/early.ll | not FileCheck %s
; RUN: opt -S < %t/late.ll | not FileCheck %s

; CHECK-LABEL: define i32 @f(
; CHECK: %sum = add i32 %a, %b
; CHECK: ret i32 %sum

;--- early.ll
define i32 @f(i32 %a, i32 %b) {
  %dead = mul i32 %a, %b
  %sum = add i32 %a, %b
  ret i32 %sum
}

;--- late.ll
define i32 @f(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  %dead = mul i32 %sum, %sum
  ret i32 %sum
}

; END.
; COM: # Lesson: What must not be there
; COM: Tab: None
; COM:
; COM: `dce` removes instructions that have no use and no effect. To test it, you have to
; COM: say that something is absent, since plain directives skip over whatever lies
; COM: between their matches.
; COM:
; COM: `CHECK-NOT: text` fails if the text occurs.
; COM:
; COM: ## But only in one gap
; COM:
; COM: A `CHECK-NOT:` does not search the whole output. It searches from the match of the
; COM: directive before it to the match of the directive after it. Last in the file, it
; COM: searches to the end.
; COM:
; COM: The flag `--implicit-check-not=text` puts one in every gap.
; COM:
; COM: ## Task
; COM:
; COM: These directives pass even if `dce` does nothing. Keep all three, and add
; COM: directives that reject a `mul` that survives in either input.
; COM:
; COM: ## Hint
; COM:
; COM: Three directives have two gaps between them. Which gap is each `mul` in?
; COM:
; COM: ## Solution
; COM:
; COM: One for each gap. Either alone would let the other `mul` through.
; COM:
; COM: ```diff
; COM: +; CHECK-NOT: mul
; COM:  ; CHECK: %sum = add i32 %a, %b
; COM: +; CHECK-NOT: mul
; COM: ```
