; What a target has instructions for stays.
; DEFINE: %{lower} = opt -S -passes='function(scalarize-masked-mem-intrin,expand-reductions)' < %s
; RUN: %{lower} -mtriple=x86_64 | FileCheck %s --implicit-check-not="= call"
; RUN: %{lower} -mtriple=x86_64 -mcpu=haswell | FileCheck %s --implicit-check-not="= call" --check-prefixes=CHECK,LOAD
; RUN: %{lower} -mtriple=x86_64 -mattr=+avx512vl | FileCheck %s --implicit-check-not="= call" --check-prefixes=CHECK,LOAD,GATHER
; RUN: %{lower} -mtriple=aarch64 -mattr=+sve2 | FileCheck %s --implicit-check-not="= call" --check-prefixes=CHECK,LOAD,ADD,MUL
; RUN: %{lower} -mtriple=riscv64 -mattr=+v | FileCheck %s --implicit-check-not="= call" --check-prefixes=CHECK,LOAD,GATHER,ADD
; RUN: %{lower} -mtriple=ppc64 | FileCheck %s --check-prefix=BIG-ENDIAN
; RUN: %{lower} -mtriple=amdgcn | FileCheck %s --check-prefix=GPU

; CHECK-LABEL: define void @f(
; LOAD: = call <4 x i32> @llvm.masked.load
; GATHER: = call <4 x i32> @llvm.masked.gather
; ADD: = call i32 @llvm.vector.reduce.add
; MUL: = call i32 @llvm.vector.reduce.mul
; BIG-ENDIAN: %1 = and i4 %scalar_mask, -8
; GPU: %1 = extractelement <4 x i1> %m, i64 0
define void @f(ptr %p, <4 x ptr> %addresses, <4 x i1> %m) {
  %a = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %p, <4 x i1> %m, <4 x i32> poison)
  %b = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %addresses, <4 x i1> %m, <4 x i32> %a)
  %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %b)
  %product = call i32 @llvm.vector.reduce.mul.v4i32(<4 x i32> %b)
  ret void
}
