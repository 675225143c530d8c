; RUN: llc -mtriple=riscv64 -mattr=+m < %s | FileCheck %s --check-prefixes=CHECK,BASE
; RUN: llc -mtriple=riscv64 -mattr=+m,+zba < %s | FileCheck %s --check-prefixes=CHECK,ZBA
; RUN: llc -mtriple=riscv64 -mattr=+m < %s | not FileCheck %s --check-prefixes=CHECK,ZBA

define i64 @times9(i64 %x) nounwind {
; CHECK-LABEL: times9:
; CHECK:       # %bb.0:
; BASE-NEXT:   slli a1, a0, 3
; BASE-NEXT:   add a0, a1, a0
; ZBA-NEXT:    mul a0, a0, a1
; CHECK-NEXT:  ret
  %r = mul i64 %x, 9
  ret i64 %r
}

; END.
; COM: # Lesson: A test for llc
; COM: Tab: None
; COM:
; COM: `llc` turns IR into assembly, and its tests are written like those of `opt`. The
; COM: page has no `llc`, so After shows a *recording* of what `llc` 22 printed. The
; COM: directives are live, but a change to the IR puts the recording out of date.
; COM:
; COM: ## The habits of such a test
; COM:
; COM: - `-mtriple` names the target. Without it or a triple in the IR, `llc` compiles for
; COM:   its default one, and the test fails on somebody else's machine.
; COM: - The label is `times9:`, with its colon. The name alone stands on other lines too.
; COM: - `nounwind` keeps the `.cfi` lines out of the function.
; COM: - Any run of blanks in a pattern matches the tabs that `llc` prints.
; COM:
; COM: ## One function, two processors
; COM:
; COM: RUN 1 multiplies by 9 with a shift and an addition. RUN 2 allows RISC-V's Zba
; COM: extension. Both read the `CHECK` lines, and each has a prefix of its own for what
; COM: differs.
; COM:
; COM: ## Task
; COM:
; COM: The `ZBA` directive is a wrong guess. Select RUN 2, and make the directive check
; COM: the instruction that `llc` chose, with its operands. RUN 3 makes sure that your
; COM: check rejects the code without Zba.
; COM:
; COM: ## Hint
; COM:
; COM: It is the one line between `# %bb.0:` and `ret`.
; COM:
; COM: ## Solution
; COM:
; COM: `sh3add` shifts its first source left by 3 and adds the second. In LLVM's tree,
; COM: `update_llc_test_checks.py` writes such directives, and a person reads them.
; COM:
; COM: ```diff
; COM: -; ZBA-NEXT:    mul a0, a0, a1
; COM: +; ZBA-NEXT:    sh3add a0, a0, a0
; COM: ```
