; RUN: opt -S -mtriple=amdgcn -passes=amdgpu-annotate-uniform %s | FileCheck %s --match-full-lines

define amdgpu_kernel void @f(ptr addrspace(1) %p, ptr addrspace(1) %q, ptr addrspace(1) noalias %own, ptr addrspace(3) %local) {
  store i32 0, ptr addrspace(3) %local
  call void @llvm.amdgcn.s.barrier()
; CHECK: %after.local = load i32, ptr addrspace(1) %p, align 4, !amdgpu.noclobber !0
  %after.local = load i32, ptr addrspace(1) %p
  store i32 0, ptr addrspace(1) %p
; CHECK: %beside = getelementptr i32, ptr addrspace(1) %p, i64 1, !amdgpu.uniform !0
  %beside = getelementptr i32, ptr addrspace(1) %p, i64 1
; CHECK-NEXT: %apart = load i32, ptr addrspace(1) %beside, align 4, !amdgpu.noclobber !0
  %apart = load i32, ptr addrspace(1) %beside
; CHECK-NEXT: %same = load i32, ptr addrspace(1) %p, align 4
  %same = load i32, ptr addrspace(1) %p
; CHECK-NEXT: %unknown = load i32, ptr addrspace(1) %q, align 4
  %unknown = load i32, ptr addrspace(1) %q
  call void @anything()
; CHECK: %private = load i32, ptr addrspace(1) %own, align 4, !amdgpu.noclobber !0
  %private = load i32, ptr addrspace(1) %own
  ret void
}

; Its caller may have written anything.
define void @callee(ptr addrspace(1) inreg %p) {
; CHECK: %first = load i32, ptr addrspace(1) %p, align 4
  %first = load i32, ptr addrspace(1) %p
  ret void
}

declare void @anything()
