; RUN: opt -passes='print<uniformity>' -disable-output 2>&1 < %s | FileCheck %s

; All threads that are still in the loop agree on %i. But they leave it in different iterations, so what they take
; along differs. And %side merges two constants, yet depends on the way that each thread came.

target triple = "amdgcn-amd-amdhsa"

; CHECK:       CYCLES WITH DIVERGENT EXIT:
; CHECK-NEXT:  depth=1: entries(loop)
; CHECK-LABEL: BLOCK loop
; CHECK:       {{^ *}}%i = phi
; CHECK:       DIVERGENT: %last = shl
; CHECK:       DIVERGENT: %side = phi
define amdgpu_kernel void @count(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %done = icmp eq i32 %i, %id
  br i1 %done, label %after, label %loop
after:
  %last = shl i32 %i, 1
  %small = icmp ult i32 %last, 8
  br i1 %small, label %then, label %join
then:
  br label %join
join:
  %side = phi i32 [ 1, %then ], [ 2, %after ]
  store i32 %side, ptr addrspace(1) %out
  ret void
}
