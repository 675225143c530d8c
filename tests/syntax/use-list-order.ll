; A directive changes the order of predecessors, and a block's address counts as a use.
; RUN: opt -S < %s | FileCheck %s --strict-whitespace --match-full-lines

@t = global ptr blockaddress(@f, %2)
@u = global ptr dso_local_equivalent @f
@v = global ptr no_cfi @f
define void @f(ptr %0) {
  indirectbr ptr blockaddress(@f, %b), [label %2, label %b, label %2]
2:
  br label %b
b:
  switch i8 0, label %2 []
  uselistorder label %2, {1, 0, 3, 2}
}
define void @g(i1 %c) {
a: br i1 %c, label %b, label %d
b: br i1 %c, label %d, label %e
e: br label %d
d: ret void
  uselistorder label %d, {1, 2, 0}
}

; CHECK:source_filename = "<stdin>"
; CHECK-EMPTY:
; CHECK-NEXT:@t = global ptr blockaddress(@f, %2)
; CHECK-NEXT:@u = global ptr dso_local_equivalent @f
; CHECK-NEXT:@v = global ptr no_cfi @f
; CHECK-EMPTY:
; CHECK-NEXT:define void @f(ptr %0) {
; CHECK-NEXT:  indirectbr ptr blockaddress(@f, %b), [label %2, label %b, label %2]
; CHECK-EMPTY:
; CHECK-NEXT:2:                                                ; preds = %1, %b, %1
; CHECK-NEXT:  br label %b
; CHECK-EMPTY:
; CHECK-NEXT:b:                                                ; preds = %2, %1
; CHECK-NEXT:  switch i8 0, label %2 [
; CHECK-NEXT:  ]
; CHECK-NEXT:}
; CHECK-EMPTY:
; CHECK-NEXT:define void @g(i1 %c) {
; CHECK-NEXT:a:
; CHECK-NEXT:  br i1 %c, label %b, label %d
; CHECK-EMPTY:
; CHECK-NEXT:b:                                                ; preds = %a
; CHECK-NEXT:  br i1 %c, label %d, label %e
; CHECK-EMPTY:
; CHECK-NEXT:e:                                                ; preds = %b
; CHECK-NEXT:  br label %d
; CHECK-EMPTY:
; CHECK-NEXT:d:                                                ; preds = %a, %e, %b
; CHECK-NEXT:  ret void
; CHECK-NEXT:}
