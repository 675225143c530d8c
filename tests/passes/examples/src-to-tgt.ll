; RUN: opt -S -passes=src-to-tgt %s | FileCheck %s

; A rewrite as Alive2's users write it: @tgt may stand for @src wherever the assumption holds.
; Delete the call of llvm.assume, and "Same meaning?" finds a counterexample.

; CHECK:      define i32 @src(i32 %x) {
; CHECK-NEXT:   %r = lshr i32 %x, 2
; CHECK-NOT:  define
define i32 @src(i32 %x) {
  %is_positive = icmp sge i32 %x, 0
  call void @llvm.assume(i1 %is_positive)
  %r = sdiv i32 %x, 4
  ret i32 %r
}

define i32 @tgt(i32 %x) {
  %r = lshr i32 %x, 2
  ret i32 %r
}
