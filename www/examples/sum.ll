; RUN: split-file %s %t
; RUN: clang --target=wasm32 -O2 -Xclang -disable-llvm-passes -fno-discard-value-names \
; RUN:   -S -emit-llvm %t/sum.c -o - | opt -S -O2 | FileCheck %s

; The loop becomes a formula. Steps shows which pass does what.
; CHECK-LABEL: @sum(
; CHECK:       mul i33
; CHECK-NOT:   !llvm.loop

;--- sum.c
int sum(int n) {
  int total = 0;
  for (int i = 0; i < n; i++)
    total += i;
  return total;
}
