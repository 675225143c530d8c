; RUN: split-file %s %t
; RUN: clang --target=wasm32 -O2 -Xclang -disable-llvm-passes -fno-unroll-loops \
; RUN:   -fno-discard-value-names -S -emit-llvm %t/fill.c -o - | opt -S -O2 | FileCheck %s

; CHECK-LABEL: @fill(
; CHECK: load i32, ptr %value
; CHECK: {{^}}for.body:
; CHECK-NOT: load
; CHECK: store i32

;--- fill.c
void fill(int *out, const int *value, int n) {
  for (int i = 0; i < n; i++)
    out[i] = *value * 3;
}
;--- lesson

; END.
; COM: # Lesson: A C loop through -O2
; COM: Tab: Steps
; COM:
; COM: Here clang only translates `fill.c`, and `opt -O2` runs the pipeline. Both are
; COM: LLVM's own, so load LLVM if RUN 2 has not run. Steps lists each pass that changed
; COM: something. Walk through it with the arrow keys.
; COM:
; COM: ## From slots to a tight loop
; COM:
; COM: - `SROAPass` turns the stack slots into SSA values, with a phi for `i`.
; COM: - `LoopRotatePass` moves the loop's test to its end, and puts a copy ahead of the
; COM:   loop. The body is then sure to run once the loop is entered.
; COM: - `InstCombinePass` and `SimplifyCFGPass` come several times, to tidy up after the
; COM:   others.
; COM:
; COM: ## A load that stays
; COM:
; COM: `*value * 3` seems the same on every trip, yet After loads and multiplies in
; COM: `for.body`. `value` may point into `out`, and then a store changes it. `const`
; COM: says only that `fill` does not write through `value`.
; COM:
; COM: ## Task
; COM:
; COM: Change the first line of `fill`, so that the load leaves the loop. Then find the
; COM: new entry in Steps that moves it.
; COM:
; COM: ## Hint
; COM:
; COM: C has a qualifier for a pointer whose memory is reached in no other way.
; COM:
; COM: ## Solution
; COM:
; COM: `restrict` becomes `noalias`, and `LICMPass`, loop-invariant code motion, hoists the
; COM: load and the `mul`. It does so after the rotation: with `n` at 0, the C code never
; COM: reads `*value`, which may then be no valid address.
; COM:
; COM: ```diff
; COM: -void fill(int *out, const int *value, int n) {
; COM: +void fill(int *restrict out, const int *value, int n) {
; COM: ```
