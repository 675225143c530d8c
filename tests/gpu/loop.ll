; RUN: opt -S -mtriple=amdgcn --si-annotate-control-flow %s | FileCheck %s -DMASK=i64
; RUN: opt -S -mtriple=amdgcn -mcpu=gfx1100 -passes=si-annotate-control-flow %s | FileCheck %s -DMASK=i32
; RUN: opt -S -mtriple=amdgcn -mcpu=gfx1100 -mattr=+wavefrontsize64 -passes=si-annotate-control-flow %s \
; RUN:   | FileCheck %s -DMASK=i64

; CHECK:      loop:
; CHECK-NEXT: %phi.broken = phi [[MASK]] [ [[LEFT:%.*]], %loop ], [ 0, %entry ]
; CHECK:      [[LEFT]] = call [[MASK]] @llvm.amdgcn.if.break.[[MASK]](i1 %done, [[MASK]] %phi.broken)
; CHECK-NEXT: [[ALL:%.*]] = call i1 @llvm.amdgcn.loop.[[MASK]]([[MASK]] [[LEFT]])
; CHECK-NEXT: br i1 [[ALL]], label %exit, label %loop
; CHECK:      call void @llvm.amdgcn.end.cf.[[MASK]]([[MASK]] [[LEFT]])
define void @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %done = icmp eq i32 %i, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
