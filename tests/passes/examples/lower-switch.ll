; A binary search finds the case. Neighbours with one target share a test.
; RUN: opt -S -passes=lower-switch < %s | FileCheck %s

; CHECK: %Pivot = icmp slt i32 %day, 6
; CHECK: icmp eq i32 %day, 6
; CHECK: %day.off = add i32 %day, -1
; CHECK-NEXT: icmp ule i32 %day.off, 2
define i32 @hours(i32 %day) {
entry:
  switch i32 %day, label %closed [
    i32 1, label %long
    i32 2, label %long
    i32 3, label %long
    i32 6, label %short
  ]

long:
  ret i32 9

short:
  ret i32 4

closed:
  ret i32 0
}
