; The alignment of a masked access becomes an attribute, and a lifetime marker loses its size.
; RUN: opt -S < %s | FileCheck %s

define <2 x i64> @masked(ptr %p, <2 x ptr> %ps, <2 x i1> %m) {
  %v = tail call <2 x i64> @llvm.masked.load.v2i64.p0v2i64(ptr %p, i32 16, <2 x i1> %m, <2 x i64> poison)
  call void @llvm.masked.scatter.v2i64.v2p0(<2 x i64> %v, <2 x ptr> %ps, i32 0, <2 x i1> %m)
  ret <2 x i64> %v
}

define void @lifetime(ptr %unknown) {
  %slot = alloca i32, addrspace(5)
  %cast = addrspacecast ptr addrspace(5) %slot to ptr
  call void @llvm.lifetime.start.p0(i64 4, ptr %cast)
  call void @llvm.lifetime.start.p0(i64 4, ptr %unknown)
  ret void
}

declare <2 x i64> @llvm.masked.load.v2i64.p0v2i64(ptr, i32, <2 x i1>, <2 x i64>)
declare void @llvm.lifetime.start.p0(i64, ptr)

; CHECK:      define <2 x i64> @masked(ptr %p, <2 x ptr> %ps, <2 x i1> %m) {
; CHECK-NEXT:   %v = tail call <2 x i64> @llvm.masked.load.v2i64.p0(ptr align 16 %p, <2 x i1> %m, <2 x i64> poison)
; CHECK-NEXT:   call void @llvm.masked.scatter.v2i64.v2p0(<2 x i64> %v, <2 x ptr> align 4 %ps, <2 x i1> %m)
; CHECK-NEXT:   ret <2 x i64> %v
; CHECK-NEXT: }
; CHECK:      define void @lifetime(ptr %unknown) {
; CHECK-NEXT:   %slot = alloca i32, align 4, addrspace(5)
; CHECK-NEXT:   %cast = addrspacecast ptr addrspace(5) %slot to ptr
; CHECK-NEXT:   call void @llvm.lifetime.start.p5(ptr addrspace(5) %slot)
; CHECK-NEXT:   ret void
; CHECK-NEXT: }
; CHECK:      declare void @llvm.masked.scatter.v2i64.v2p0(<2 x i64>, <2 x ptr>, <2 x i1>) #0
; CHECK:      declare <2 x i64> @llvm.masked.load.v2i64.p0(ptr captures(none), <2 x i1>, <2 x i64>) #1
; CHECK:      declare void @llvm.lifetime.start.i64(i64)
; CHECK:      declare void @llvm.lifetime.start.p5(ptr addrspace(5) captures(none)) #2
