; Each loop that stays gets a remark with the reason.
; RUN: irpad opt -disable-output -passes='predicate<vf=4>' %s 2>&1 | FileCheck %s --implicit-check-not=remark:

; RUN: not irpad opt -S -passes='predicate<vf=0>' %s 2>&1 | FileCheck %s --check-prefix=LANES
; LANES: invalid pass 'predicate<vf=0>': expected predicate<vf=N>, with N from 1 to 1024

define void @may_alias(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
; CHECK: :[[#@LINE+1]]:1: remark: this loop is not widened: two pointers may lead to the same memory
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a.i = getelementptr i8, ptr %a, i64 %i
  %b.i = getelementptr i8, ptr %b, i64 %i
  %x = load i8, ptr %b.i
  store i8 %x, ptr %a.i
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @near(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
; CHECK: :[[#@LINE+1]]:1: remark: this loop is not widened: iterations that are 3 apart use the same memory
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a.i = getelementptr i8, ptr %a, i64 %i
  %x = load i8, ptr %a.i
  %ahead = getelementptr i8, ptr %a.i, i64 3
  store i8 %x, ptr %ahead
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Four apart is far enough for four lanes.
define void @far(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a.i = getelementptr i8, ptr %a, i64 %i
  %x = load i8, ptr %a.i
  %ahead = getelementptr i8, ptr %a.i, i64 4
  store i8 %x, ptr %ahead
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @early_exit(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
; CHECK: :[[#@LINE+1]]:1: remark: this loop is not widened: it has more than one exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %a.i = getelementptr i8, ptr %a, i64 %i
  %x = load i1, ptr %a.i
  br i1 %x, label %done, label %latch
latch:
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @wraps(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
; CHECK: :[[#@LINE+1]]:1: remark: this loop is not widened: its counter may wrap around
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a.i = getelementptr i8, ptr %a, i64 %i
  store i8 0, ptr %a.i
  %next = add i64 %i, 2
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @uncounted(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
; CHECK: :[[#@LINE+1]]:1: remark: this loop is not widened: its test does not compare a counter
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a.i = getelementptr i8, ptr %a, i64 %i
  %x = load i8, ptr %a.i
  %next = add nsw i64 %i, 1
  %more = icmp ne i8 %x, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @calls(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
; CHECK: :[[#@LINE+1]]:1: remark: this loop is not widened: a call may have effects
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a.i = getelementptr i8, ptr %a, i64 %i
  call void %b()
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @recurrence(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
; CHECK: :[[#@LINE+1]]:1: remark: this loop is not widened: a value passes from one iteration to the next
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %old = phi i8 [ 0, %entry ], [ %sum, %loop ]
  %a.i = getelementptr i8, ptr %a, i64 %i
  %x = load i8, ptr %a.i
  %sum = add i8 %old, %x
  store i8 %sum, ptr %a.i
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @irreducible(i1 %c) {
entry:
  br i1 %c, label %one, label %other
; CHECK: :[[#@LINE+1]]:1: remark: this loop is not widened: it has more than one entry
one:
  br label %other
other:
  br label %one
}

; RUN: irpad opt -disable-output -passes='predicate<vf=4>' %S/Inputs/divide.ll 2>&1 | FileCheck %s --check-prefix=SLOTS
; SLOTS: remark: this loop is not widened: its counter is in memory; run mem2reg first
