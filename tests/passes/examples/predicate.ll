; Both sides of the branch run. The division and the store are guarded by the block's mask, and the phi
; becomes a select.
; RUN: opt -S -passes=predicate < %s | FileCheck %s

; CHECK-LABEL: define i32 @quotient(
; CHECK-NOT: br
; CHECK: [[SAFE:%.*]] = select i1 %nonzero, i32 %b, i32 1
; CHECK-NEXT: %q = udiv i32 %a, [[SAFE]]
; CHECK-NOT: br
; CHECK: call void @llvm.masked.store.v1i32.p0(
; CHECK-NEXT: %result = select i1 %nonzero, i32 %q, i32 -1
; CHECK-NEXT: ret i32 %result
define i32 @quotient(i32 %a, i32 %b, ptr %last) {
entry:
  %nonzero = icmp ne i32 %b, 0
  br i1 %nonzero, label %divide, label %done

divide:
  %q = udiv i32 %a, %b
  store i32 %q, ptr %last
  br label %done

done:
  %result = phi i32 [ %q, %divide ], [ -1, %entry ]
  ret i32 %result
}
