; RUN: split-file %s %t
; RUN: opt -S < %t/a-first.ll | FileCheck %s
; RUN: opt -S < %t/b-first.ll | FileCheck %s
; RUN: opt -S < %t/swapped.ll | not FileCheck %s

; CHECK-LABEL: define i32 @squares(
; CHECK: [[A2:%.*]] = mul i32 %a, %a
; CHECK: [[B2:%.*]] = mul i32 %b, %b
; CHECK: sub i32 [[A2]], [[B2]]

;--- a-first.ll
define i32 @squares(i32 %a, i32 %b) {
  %1 = mul i32 %a, %a
  %2 = mul i32 %b, %b
  %3 = sub i32 %1, %2
  ret i32 %3
}

;--- b-first.ll
define i32 @squares(i32 %a, i32 %b) {
  %1 = mul i32 %b, %b
  %2 = mul i32 %a, %a
  %3 = sub i32 %2, %1
  ret i32 %3
}

;--- swapped.ll
define i32 @squares(i32 %a, i32 %b) {
  %1 = mul i32 %b, %b
  %2 = mul i32 %a, %a
  %3 = sub i32 %1, %2
  ret i32 %3
}

; END.
; COM: # Lesson: Any order, with DAG
; COM: Tab: None
; COM:
; COM: Directives match in order. But two instructions that do not depend on each other
; COM: may come either way round, and a scheduler is free to swap them.
; COM:
; COM: `CHECK-DAG:` directives that stand together form a group, whose members match in
; COM: any order. No two of them may match the same text.
; COM:
; COM: ## What keeps its order
; COM:
; COM: The whole group must match after the plain directive before it, and before the one
; COM: after it. Variables work as ever, so a group can capture values for a later
; COM: directive to use. The test then describes a graph of dependences, and the name
; COM: comes from that: a directed acyclic graph.
; COM:
; COM: ## Task
; COM:
; COM: Make the directives accept both orders of the multiplications, and still reject
; COM: RUN 4, which computes b² − a².
; COM:
; COM: ## Hint
; COM:
; COM: Select RUN 3. The first `mul` directive skips a line to match, and the second
; COM: cannot go back for it.
; COM:
; COM: ## Solution
; COM:
; COM: The `sub` stays a plain directive, because it has to come after both.
; COM:
; COM: ```diff
; COM: -; CHECK: [[A2:%.*]] = mul i32 %a, %a
; COM: -; CHECK: [[B2:%.*]] = mul i32 %b, %b
; COM: +; CHECK-DAG: [[A2:%.*]] = mul i32 %a, %a
; COM: +; CHECK-DAG: [[B2:%.*]] = mul i32 %b, %b
; COM: ```
