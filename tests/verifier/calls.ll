; Calls, their bundles, inline assembly and memory operations.
; RUN: not irpad opt -S < %s 2>&1 | FileCheck %s --implicit-check-not=error:

declare void @g(...)
declare ptr @make()
declare amdgpu_kernel void @kernel()
declare void @throws(ptr swifterror)

define void @calls(ptr %p, i32 %n) {
; CHECK: :[[#@LINE+1]]:[[#]]: error: calling convention does not permit calls
  call amdgpu_kernel void @kernel()
; CHECK: :[[#@LINE+1]]:[[#]]: error: Attribute 'sret' cannot be used for vararg call arguments!
  call void (...) @g(ptr sret(i8) %p)
; CHECK: :[[#@LINE+1]]:[[#]]: error: speculatable attribute may not apply to call sites
  call ptr @make() speculatable
; CHECK: :[[#@LINE+1]]:[[#]]: error: Multiple deopt operand bundles
  call ptr @make() [ "deopt"(), "deopt"() ]
; CHECK: :[[#@LINE+1]]:[[#]]: error: Direct call cannot have a ptrauth bundle
  call ptr @make() [ "ptrauth"(i32 0, i64 0) ]
; CHECK: :[[#@LINE+1]]:[[#]]: error: Kcfi bundle operand must be an i32 constant
  call void %p() [ "kcfi"(i32 %n) ]
; CHECK: :[[#@LINE+1]]:[[#]]: error: invalid function argument
  call ptr @make() [ "clang.arc.attachedcall"(ptr @make) ]
; CHECK: :[[#@LINE+1]]:[[#]]: error: swifterror argument for call has mismatched parameter
  call void @throws(ptr swifterror %p)
; CHECK: :[[#@LINE+1]]:[[#]]: error: Operand for indirect constraint must have elementtype attribute
  call void asm "", "=*m"(ptr %p)
  call void asm "", "=*m,r"(ptr elementtype(i8) %p, i32 %n)
; CHECK: :[[#@LINE+1]]:[[#]]: error: Number of label constraints does not match number of callbr dests
  callbr void asm "", "!i"() to label %next []
next:
  ret void
}

define ptr @mismatched(i32 %n) {
; CHECK: :[[#@LINE+1]]:[[#]]: error: cannot guarantee tail call due to mismatched parameter counts
  %r = musttail call ptr @make()
  ret ptr %r
}

define ptr @unreturned() {
; CHECK: :[[#@LINE+1]]:[[#]]: error: musttail call result must be returned
  %r = musttail call ptr @make()
  ret ptr null
}

define void @memory(ptr %p) {
; CHECK: :[[#@LINE+1]]:[[#]]: error: atomic memory access' operand must have a power-of-two size
  %odd = load atomic i24, ptr %p acquire, align 4
; CHECK: :[[#@LINE+1]]:[[#]]: error: cmpxchg operand must have integer or pointer type
  %float = cmpxchg ptr %p, float 0.0, float 1.0 acquire acquire
; CHECK: :[[#@LINE+1]]:[[#]]: error: PtrToAddr result must be address width
  %address = ptrtoaddr ptr %p to i32
  %slot = alloca swifterror ptr
; CHECK: :[[#@LINE+1]]:[[#]]: error: swifterror value should be the second operand when used by stores
  store ptr %slot, ptr %p
; CHECK: :[[#@LINE+1]]:[[#]]: error: Alloca has illegal target extension type
  %barrier = alloca target("amdgcn.named.barrier", 0)
  ret void
}
