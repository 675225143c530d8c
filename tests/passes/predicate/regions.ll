; RUN: opt -S -passes=predicate %s 2> %t | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK --implicit-check-not=remark: < %t
; RUN: irpad validate -passes=predicate --inputs=100 --steps=100000 %s

; The inner condition may be poison where the outer is false, so a select joins them.
; CHECK-LABEL: @nested(
; CHECK-NOT: br
; CHECK: %test.to.other = select i1 %c, i1 %0, i1 false
; CHECK-NEXT: %other.mask = or i1 %entry.to.other, %test.to.other
; CHECK-NEXT: %z = call i8 @llvm.abs
; CHECK-NOT: br
; CHECK: ret i8
define i8 @nested(i1 %c, i8 %x) {
entry:
  br i1 %c, label %test, label %other
test:
  %y = add nsw i8 %x, 100
  %less = icmp slt i8 %y, 9
  br i1 %less, label %small, label %other
small:
  ret i8 %y
other:
  %z = call noundef i8 @llvm.abs.i8(i8 %x, i1 true)
  ret i8 %z
}

; CHECK-LABEL: @dead_default(
; CHECK-NOT: {{br|switch|unreachable}}
; CHECK: call <2 x i8> @llvm.masked.load.v2i8.p0(ptr align 2 %p,
; CHECK-NOT: {{br|switch|unreachable}}
; CHECK: ret <2 x i8> %r
define <2 x i8> @dead_default(i2 %x, ptr %p) {
entry:
  switch i2 %x, label %never [ i2 0, label %read  i2 1, label %done  i2 2, label %done ]
never:
  unreachable
dead:
  br label %read
read:
  %v = load <2 x i8>, ptr %p
  br label %done
done:
  %r = phi <2 x i8> [ %v, %read ], [ zeroinitializer, %entry ], [ zeroinitializer, %entry ]
  ret <2 x i8> %r
}

; A marker under a mask takes the others of its slot with it, and an assumption is dropped.
; CHECK-LABEL: @hints(
; CHECK-NOT: {{lifetime|assume|br }}
; CHECK: ret i1
define i1 @hints(i1 %c, i1 %a, i1 %b) {
entry:
  %slot = alloca i8
  br i1 %c, label %then, label %done
then:
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @llvm.assume(i1 %b)
  store i8 1, ptr %slot
  %q = sdiv i1 %a, %b
  br label %done
done:
  %r = phi i1 [ %q, %then ], [ %a, %entry ]
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret i1 %r
}

; The inner region is converted, although the outer holds a loop.
; CHECK-LABEL: @around_a_loop(
; CHECK: {{^}}loop:
; CHECK-NOT: br
; CHECK: %next = select i1 %odd, i4 %less, i4 %half
; CHECK-NOT: br
; CHECK: br i1 %more, label %loop, label %done
define i4 @around_a_loop(i1 %c, i4 %n) {
entry:
; REMARK: :[[#@LINE+1]]:3: remark: this branch stays: a loop lies on one of its ways
  br i1 %c, label %loop, label %done
loop:
  %i = phi i4 [ %n, %entry ], [ %next, %join ]
  %odd = trunc i4 %i to i1
  br i1 %odd, label %down, label %halve
down:
  %less = sub i4 %i, 1
  br label %join
halve:
  %half = lshr i4 %i, 1
  br label %join
join:
  %next = phi i4 [ %less, %down ], [ %half, %halve ]
  %more = icmp ugt i4 %next, 2
; REMARK: :[[#@LINE+1]]:3: remark: this branch stays: it decides whether a loop goes on
  br i1 %more, label %loop, label %done
done:
  %r = phi i4 [ 0, %entry ], [ %next, %join ]
  ret i4 %r
}

; CHECK-LABEL: @effects(
; CHECK-COUNT-2: br i1 %c
define void @effects(i1 %c, ptr %p) {
entry:
; REMARK: :[[#@LINE+1]]:3: remark: this branch stays: a call may have effects that no mask switches off
  br i1 %c, label %call, label %second
call:
; REMARK: :[[#@LINE+1]]:3: note: because of this
  call void @llvm.trap()
  br label %second
second:
; REMARK: :[[#@LINE+1]]:3: remark: this branch stays: a volatile or atomic access has no masked form
  br i1 %c, label %write, label %done
write:
  store volatile i8 0, ptr %p
  br label %done
done:
  ret void
}
