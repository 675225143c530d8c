; RUN: opt -S -passes=structurizecfg < %s | FileCheck %s --check-prefix=FLOW
; RUN: opt -S -passes=structurizecfg,amdgpu-annotate-uniform,si-annotate-control-flow < %s | FileCheck %s

; A wave has one program counter, so it runs both sides of a divergent branch, each with some threads switched off.
; structurizecfg puts the sides in a row, and si-annotate-control-flow adds the calls that switch the threads.

target triple = "amdgcn-amd-amdhsa"

; FLOW:      br i1 %low, label %else, label %Flow
; FLOW:      Flow:
; FLOW:      [[SKIPPED:%.*]] = phi i1 [ false, %else ], [ true, %entry ]
; FLOW-NEXT: br i1 [[SKIPPED]], label %then, label %join

; CHECK:      %n = load i32, ptr addrspace(1) %p, align 4, !amdgpu.noclobber
; CHECK:      @llvm.amdgcn.if.i64(i1 %low)
; CHECK:      [[ELSE:%.*]] = call { i1, i64 } @llvm.amdgcn.else.i64.i64(
; CHECK:      [[OFF:%.*]] = extractvalue { i1, i64 } [[ELSE]], 1
; CHECK:      %r = phi
; CHECK-NEXT: call void @llvm.amdgcn.end.cf.i64(i64 [[OFF]])
define amdgpu_kernel void @sides(ptr addrspace(1) %p) {
entry:
  %n = load i32, ptr addrspace(1) %p
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %low = icmp ult i32 %id, %n
  br i1 %low, label %then, label %else
then:
  %a = add i32 %id, 1
  br label %join
else:
  %b = mul i32 %id, 2
  br label %join
join:
  %r = phi i32 [ %a, %then ], [ %b, %else ]
  store i32 %r, ptr addrspace(1) %p
  ret void
}
