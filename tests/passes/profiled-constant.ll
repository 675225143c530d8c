; adce drops the profiling of a constant, though the call has effects.
; RUN: opt -S -passes=adce < %s | FileCheck %s

declare void @__llvm_profile_instrument_target(i64, ptr, i32)

; CHECK-LABEL: define void @f(
; CHECK-NEXT: call void @__llvm_profile_instrument_target(i64 %x, ptr null, i32 1)
; CHECK-NEXT: ret void
define void @f(i64 %x) {
  call void @__llvm_profile_instrument_target(i64 7, ptr null, i32 0)
  call void @__llvm_profile_instrument_target(i64 %x, ptr null, i32 1)
  ret void
}
