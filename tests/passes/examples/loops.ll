; RUN: opt -passes='print<loops>,print<cycles>' -disable-output 2>&1 < %s | FileCheck %s

; %left and %right form a cycle, but no loop: either can be entered first, so neither dominates the other.

; CHECK:      Loop at depth 1 containing: %head<header>,%left,%right<latch><exiting>
; CHECK-NEXT: CycleInfo
; CHECK-NEXT: depth=1: entries(head) right left
; CHECK-NEXT: depth=2: entries(right left)
define void @tangle(i1 %c, i32 %n) {
entry:
  br label %head
head:
  br i1 %c, label %left, label %right
left:
  br label %right
right:
  switch i32 %n, label %exit [i32 0, label %left  i32 1, label %head]
exit:
  ret void
}
