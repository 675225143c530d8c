; Nothing needs %sum, though it uses itself, nor the branch that feeds it. The loop stays, as it may not end.
; RUN: opt -S -passes=adce < %s | FileCheck %s

; CHECK-LABEL: loop:
; CHECK-NEXT: %i = phi
; CHECK-NEXT: br label %{{add|latch}}
; CHECK-NOT: %sum
; CHECK: br i1 %more, label %loop, label %exit
define void @count(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %latch ]
  %is.odd = trunc i32 %i to i1
  br i1 %is.odd, label %add, label %latch

add:
  %sum.more = add i32 %sum, %i
  br label %latch

latch:
  %sum.next = phi i32 [ %sum.more, %add ], [ %sum, %loop ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
