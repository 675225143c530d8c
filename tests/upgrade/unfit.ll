; A call that does not fit an old intrinsic is an error at the call.
; RUN: not irpad opt -S < %s 2>&1 | FileCheck %s

declare <4 x i32> @llvm.x86.sse2.pshuf.d(<4 x i32>, i8)
declare void @llvm.masked.store.v4i32.p0(<4 x i32>, ptr, i32, <4 x i1>)

define void @f(<4 x i32> %v, i8 %order, ptr %p, <4 x i1> %m) {
; CHECK: :[[#@LINE+1]]:{{[0-9]+}}: error: this call does not fit the old intrinsic 'llvm.x86.sse2.pshuf.d'
  %r = call <4 x i32> @llvm.x86.sse2.pshuf.d(<4 x i32> %v, i8 %order)
; CHECK: :[[#@LINE+1]]:{{[0-9]+}}: error: Invalid alignment argument
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %r, ptr %p, i32 3, <4 x i1> %m)
  ret void
}
