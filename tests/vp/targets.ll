; Each function's target decides whether its calls stay.
; DEFINE: %{expand} = irpad opt -S -passes=pre-isel-intrinsic-lowering < %s
; RUN: %{expand} -mtriple=x86_64-linux-gnu | FileCheck %s --check-prefixes=CHECK,X86,ADD,MUL,OWN-ADD
; RUN: %{expand} -mtriple=riscv64 | FileCheck %s --check-prefixes=CHECK,ADD,MUL,OWN-KEPT
; RUN: %{expand} -mtriple=riscv64 -mattr=V | FileCheck %s --check-prefixes=CHECK,ADD-KEPT,MUL,OWN-KEPT,FEATURES
; RUN: %{expand} -mtriple=riscv64 -mcpu=sifive-x280 | FileCheck %s --check-prefixes=CHECK,ADD-KEPT,MUL,OWN-KEPT
; RUN: %{expand} -mtriple=ve | FileCheck %s --check-prefixes=CHECK,ADD-KEPT,MUL-KEPT,OWN-KEPT
; RUN: opt -S -passes=expand-vp -mtriple=ve < %s | FileCheck %s --check-prefixes=CHECK,ADD,MUL,OWN-ADD
; RUN: %{expand} -mtriple=csky 2>&1 | FileCheck %s --check-prefix=NO-BACK-END
; RUN: %{expand} -mtriple=riscv64 -mcpu=tomorrow 2>&1 | FileCheck %s --check-prefix=NO-CPU
; RUN: not %{expand} -mtriple=abacus 2>&1 | FileCheck %s --check-prefix=NO-ARCH

; NO-BACK-END: warning: LLVM 22 has no back end for 'csky'
; NO-CPU: warning: LLVM 22 has no processor 'tomorrow'
; NO-ARCH: opt: unrecognized architecture 'abacus' provided.

; X86: target datalayout = "e-m:e-{{.*}}"
; X86: target triple = "x86_64-unknown-linux-gnu"

define i8 @plain(<2 x i8> %a, <2 x i1> %m) {
; CHECK-LABEL: @plain(
; ADD:      %sum = add
; ADD-KEPT: %sum = call {{.*}} @llvm.vp.add
; MUL:      %product = mul
; MUL-KEPT: %product = call {{.*}} @llvm.vp.reduce.mul
  %sum = call <2 x i8> @llvm.vp.add(<2 x i8> %a, <2 x i8> %a, <2 x i1> %m, i32 2)
  %product = call i8 @llvm.vp.reduce.mul(i8 3, <2 x i8> %sum, <2 x i1> %m, i32 2)
  ret i8 %product
}

define <2 x i8> @own_features(<2 x i8> %a, <2 x i1> %m) "target-features"="+zve32x" {
; CHECK-LABEL: @own_features(
; OWN-ADD:  %sum = add
; OWN-KEPT: %sum = call {{.*}} @llvm.vp.add
  %sum = call <2 x i8> @llvm.vp.add(<2 x i8> %a, <2 x i8> %a, <2 x i1> %m, i32 2)
  ret <2 x i8> %sum
}

; FEATURES: attributes #0 = { "target-features"="+v" }
; FEATURES: attributes #1 = { "target-features"="+zve32x,+v" }
