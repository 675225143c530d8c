; An unsigned sum has wrapped if it is less than an operand.
; RUN: opt -S -passes=expand-overflow < %s | FileCheck %s

; CHECK-LABEL: define i8 @saturating_add(
; CHECK-NEXT: %sum = add i8 %a, %b
; CHECK-NEXT: %wrapped = icmp ult i8 %sum, %a
; CHECK-NEXT: %r = select i1 %wrapped, i8 -1, i8 %sum
; CHECK-NOT: with.overflow
define i8 @saturating_add(i8 noundef %a, i8 noundef %b) {
  %pair = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %a, i8 %b)
  %sum = extractvalue { i8, i1 } %pair, 0
  %wrapped = extractvalue { i8, i1 } %pair, 1
  %r = select i1 %wrapped, i8 -1, i8 %sum
  ret i8 %r
}
