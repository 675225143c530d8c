; Intrinsics' signatures, immediate arguments and special rules.
; RUN: not irpad opt -S < %s 2>&1 | FileCheck %s --implicit-check-not=error:

declare void @g()
declare void @takes(ptr preallocated(i8))
declare float @llvm.ctpop.f32(float)
declare i8 @llvm.vector.reduce.add.i8(i8)

define void @general(ptr %p, i1 %c, <4 x i32> %v, <4 x float> %f, <4 x i1> %m) {
; CHECK: :[[#@LINE+1]]:[[#]]: error: Intrinsic has incorrect return type!
  call float @llvm.ctpop.f32(float 0.0)
; CHECK: :[[#@LINE+1]]:[[#]]: error: Intrinsic has incorrect argument type!
  call i8 @llvm.vector.reduce.add.i8(i8 0)
; CHECK: :[[#@LINE+1]]:[[#]]: error: immarg operand has non-immediate parameter
  call i8 @llvm.abs(i8 0, i1 %c)
; CHECK: :[[#@LINE+1]]:[[#]]: error: bswap must be an even number of bytes
  call i8 @llvm.bswap(i8 0)
; CHECK: :[[#@LINE+1]]:[[#]]: error: the scale of s[mul|div]_fix[_sat] must be less than the width of the operands
  call i8 @llvm.smul.fix(i8 0, i8 0, i32 8)
; CHECK: :[[#@LINE+1]]:[[#]]: error: llvm.lifetime.start/end can only be used on alloca or poison
  call void @llvm.lifetime.start(ptr %p)
; CHECK: :[[#@LINE+1]]:[[#]]: error: va_start called in a non-varargs function
  call void @llvm.va_start(ptr %p)
; CHECK: :[[#@LINE+1]]:[[#]]: error: llvm.ptrmask intrinsic second argument bitwidth must match pointer index type
  call ptr @llvm.ptrmask(ptr %p, i32 0)
; CHECK: :[[#@LINE+1]]:[[#]]: error: locality argument to llvm.prefetch must be 0-3
  call void @llvm.prefetch(ptr %p, i32 0, i32 4, i32 0)
; CHECK: :[[#@LINE+1]]:[[#]]: error: alignment assumptions should have 2 or 3 arguments
  call void @llvm.assume(i1 true) [ "align"(ptr %p) ]
; CHECK: :[[#@LINE+1]]:[[#]]: error: invalid rounding mode argument
  call float @llvm.experimental.constrained.fadd(float 0.0, float 0.0, metadata !"round.up", metadata !"fpexcept.strict")
; CHECK: :[[#@LINE+1]]:[[#]]: error: vector_extract would overrun.
  call <2 x i32> @llvm.vector.extract(<4 x i32> %v, i64 4)
; CHECK: :[[#@LINE+1]]:[[#]]: error: Result of a matrix operation does not fit in the returned vector!
  call <4 x float> @llvm.matrix.transpose(<4 x float> %f, i32 3, i32 2)
; CHECK: :[[#@LINE+1]]:[[#]]: error: llvm.vp.trunc intrinsic the bit size of first argument must be larger than the
  call <4 x i64> @llvm.vp.trunc(<4 x i32> %v, <4 x i1> %m, i32 4)
; CHECK: :[[#@LINE+1]]:[[#]]: error: invalid predicate for VP integer comparison intrinsic
  call <4 x i1> @llvm.vp.icmp(<4 x i32> %v, <4 x i32> %v, metadata !"oeq", <4 x i1> %m, i32 4)
  call <4 x i32> @llvm.experimental.vp.splice(<4 x i32> %v, <4 x i32> %v, i32 -4, <4 x i1> %m, i32 4, i32 4)
; CHECK: :[[#@LINE+1]]:[[#]]: error: The splice index exceeds the range [-VL, VL-1] where VL is the known minimum
  call <4 x i32> @llvm.experimental.vp.splice(<4 x i32> %v, <4 x i32> %v, i32 4, <4 x i1> %m, i32 4, i32 4)
  ret void
}

define void @preallocates() {
  %setup = call token @llvm.call.preallocated.setup(i32 2)
  %slot = call ptr @llvm.call.preallocated.arg(token %setup, i32 0) preallocated(i8)
; CHECK: :[[#@LINE+1]]:[[#]]: error: llvm.call.preallocated.setup arg size must be equal to number of preallocated
  call void @takes(ptr preallocated(i8) %slot) [ "preallocated"(token %setup) ]
  ret void
}

define void @collects(ptr addrspace(1) %object) gc "statepoint-example" {
  %point = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint(i64 0, i32 0, ptr elementtype(void ()) @g, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %object) ]
  call ptr addrspace(1) @llvm.experimental.gc.relocate(token %point, i32 0, i32 0)
; CHECK: :[[#@LINE+1]]:[[#]]: error: gc.relocate: statepoint derived index out of bounds
  call ptr addrspace(1) @llvm.experimental.gc.relocate(token %point, i32 0, i32 1)
; CHECK: :[[#@LINE+1]]:[[#]]: error: gc.relocate: relocating a pointer shouldn't change its address space
  call ptr @llvm.experimental.gc.relocate(token %point, i32 0, i32 0)
; CHECK: :[[#@LINE+1]]:[[#]]: error: gc.result result type does not match wrapped callee
  call i32 @llvm.experimental.gc.result(token %point)
; CHECK: :[[#@LINE+1]]:[[#]]: error: gc.statepoint w/inline deopt operands is deprecated
  call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint(i64 0, i32 0, ptr elementtype(void ()) @g, i32 0, i32 0, i32 0, i32 1, i8 0)
  ret void
}

define amdgpu_cs void @targets(ptr %p, i32 %lanes, <8 x i32> %wide, <4 x i32> %narrow) {
; CHECK: :[[#@LINE+1]]:[[#]]: error: Intrinsic requires elementtype attribute on first argument.
  call i64 @llvm.aarch64.ldxr(ptr %p)
; CHECK: :[[#@LINE+1]]:[[#]]: error: immarg value 1024 out of range [24, 257)
  call void @llvm.nvvm.setmaxnreg.inc.sync.aligned.u32(i32 1024)
; CHECK: :[[#@LINE+1]]:[[#]]: error: only inreg arguments to the parent function are valid as inputs to this
  call void @llvm.amdgcn.init.exec.from.input(i32 %lanes, i32 0)
; CHECK: :[[#@LINE+1]]:[[#]]: error: Callee must have the amdgpu_gfx_whole_wave calling convention
  call void (ptr, ...) @llvm.amdgcn.call.whole.wave(ptr @g)
; CHECK: :[[#@LINE+1]]:[[#]]: error: invalid vector type for format
  call <4 x float> @llvm.amdgcn.mfma.scale.f32.16x16x128.f8f6f4(<8 x i32> %wide, <4 x i32> %narrow, <4 x float> poison, i32 0, i32 2, i32 0, i32 0, i32 0, i32 0)
; CHECK: :[[#@LINE+1]]:[[#]]: error: operand 3 must be 8, 12 or 16 element i32 vector
  call <8 x float> @llvm.amdgcn.wmma.f32.16x16x128.f8f6f4(i32 4, <8 x i32> %wide, i32 4, <4 x i32> %narrow, i16 0, <8 x float> poison)
; CHECK: :[[#@LINE+1]]:[[#]]: error: llvm.amdgcn.cs.chain must be followed by unreachable
  call void (ptr, i32, i32, i32, i32, ...) @llvm.amdgcn.cs.chain(ptr %p, i32 0, i32 inreg 0, i32 0, i32 0)
  ret void
}

define void @recovers(ptr %frame) {
  %slot = alloca i8
  call void (...) @llvm.localescape(ptr %slot)
  call ptr @llvm.localrecover(ptr @recovers, ptr %frame, i32 0)
; CHECK: :[[#@LINE+1]]:[[#]]: error: all indices passed to llvm.localrecover must be less than the number of
  call ptr @llvm.localrecover(ptr @recovers, ptr %frame, i32 1)
  ret void
}
