; A few of NVIDIA's immediates are printed with their meaning.
; RUN: opt -S < %s | FileCheck %s

define void @f(ptr addrspace(6) %t, ptr addrspace(1) %map) {
  call void @llvm.nvvm.tcgen05.mma.tensor(ptr addrspace(6) %t, ptr addrspace(6) %t, i64 0, i32 0, i1 false, i32 2, i32 1, i32 1)
  call void @llvm.nvvm.tensormap.replace.elemtype.p1(ptr addrspace(1) %map, i32 10)
  ret void
}

; CHECK:      define void @f(ptr addrspace(6) %t, ptr addrspace(1) %map) {
; CHECK-NEXT:   call void @llvm.nvvm.tcgen05.mma.tensor(ptr addrspace(6) %t, ptr addrspace(6) %t, i64 0, i32 0, i1 false, /* kind=f8f6f4 */ i32 2, /* cta_group= */ i32 1, /* collector=lastuse */ i32 1)
; CHECK-NEXT:   call void @llvm.nvvm.tensormap.replace.elemtype.p1(ptr addrspace(1) %map, /* elemtype=bf16 */ i32 10)
; CHECK-NEXT:   ret void
; CHECK-NEXT: }
