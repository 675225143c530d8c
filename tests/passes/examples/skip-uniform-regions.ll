; RUN: opt -S -passes='structurizecfg<skip-uniform-regions>' < %s | FileCheck %s

; A kernel's argument is the same in all threads, so the whole wave goes one way and the first diamond can stay.
; The second depends on the thread's number, and gets a Flow block.

target triple = "amdgcn-amd-amdhsa"

; CHECK: br i1 %flag, label %left, label %right, !structurizecfg.uniform
; CHECK: Flow:
define amdgpu_kernel void @two_diamonds(ptr addrspace(1) %p, i1 %flag) {
entry:
  br i1 %flag, label %left, label %right
left:
  store i32 1, ptr addrspace(1) %p
  br label %middle
right:
  store i32 2, ptr addrspace(1) %p
  br label %middle
middle:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = icmp eq i32 %id, 0
  br i1 %first, label %then, label %else
then:
  store i32 3, ptr addrspace(1) %p
  br label %join
else:
  store i32 4, ptr addrspace(1) %p
  br label %join
join:
  ret void
}
