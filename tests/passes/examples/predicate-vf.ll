; for (i = 0; i < n; i++) if (b[i]) a[i] /= b[i];
; Four iterations run at once. The branch becomes a mask, and the last round gets a shorter EVL.
; RUN: opt -S -passes='predicate<vf=4>' < %s | FileCheck %s

; CHECK-LABEL: vector.body:
; CHECK: %length = call i64 @llvm.umin.i64(i64 %left, i64 4)
; CHECK: %nonzero = call <4 x i1> @llvm.vp.icmp.v4i32(
; CHECK: %q = call <4 x i32> @llvm.vp.sdiv.v4i32(<4 x i32> %x, <4 x i32> %y, <4 x i1> %nonzero, i32 %evl)
; CHECK-NEXT: call void @llvm.vp.store.v4i32.p0(<4 x i32> %q, ptr align 4 %a.at, <4 x i1> %nonzero, i32 %evl)
define void @divide(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %test

test:
  %i = phi i64 [ 0, %entry ], [ %i.next, %step ]
  %more = icmp ult i64 %i, %n
  br i1 %more, label %body, label %done

body:
  %b.i = getelementptr inbounds i32, ptr %b, i64 %i
  %y = load i32, ptr %b.i
  %nonzero = icmp ne i32 %y, 0
  br i1 %nonzero, label %then, label %step

then:
  %a.i = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %a.i
  %q = sdiv i32 %x, %y
  store i32 %q, ptr %a.i
  br label %step

step:
  %i.next = add i64 %i, 1
  br label %test

done:
  ret void
}
