; Calls that pass the verifier and cannot be expanded.
; RUN: not opt -S -passes=expand-vp %s 2>&1 | FileCheck %s
; RUN: not irpad opt -S -passes=pre-isel-intrinsic-lowering %s 2>&1 | FileCheck %s

define void @f(<2 x float> %x, <100000 x i8> %v, i32 %n) {
  ; CHECK-DAG: :[[@LINE+1]]:3: error: cannot expand llvm.vp.add: the operation is not defined on these types
  call <2 x float> @llvm.vp.add(<2 x float> %x, <2 x float> %x, <2 x i1> splat (i1 true), i32 %n)
  ; CHECK-DAG: :[[@LINE+1]]:3: error: cannot expand llvm.vp.smax: the operation is not defined on these types
  call <2 x float> @llvm.vp.smax(<2 x float> %x, <2 x float> %x, <2 x i1> splat (i1 true), i32 %n)
  ; CHECK-DAG: :[[@LINE+1]]:3: error: cannot expand llvm.vp.udiv: its vectors have more than the limit of 65536 lanes
  call <100000 x i8> @llvm.vp.udiv(<100000 x i8> %v, <100000 x i8> %v, <100000 x i1> splat (i1 true), i32 %n)
  ; CHECK-DAG: :[[@LINE+1]]:3: error: cannot expand llvm.vp.bswap: the operation is not defined on these types
  call <2 x i8> @llvm.vp.bswap(<2 x i8> splat (i8 1), <2 x i1> splat (i1 true), i32 %n)
  ret void
}
