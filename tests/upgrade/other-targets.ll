; One old intrinsic of each target but x86.
; RUN: opt -S < %s | FileCheck %s

define void @f(ptr %p, i32 %n, i64 %wide, <4 x i32> %v, <4 x float> %x, <vscale x 4 x i1> %m) {
  %amdgcn = call i32 @llvm.amdgcn.atomic.inc.i32.p0(ptr %p, i32 %n, i32 2, i32 0, i1 true)
  %arm = call <4 x i32> @llvm.arm.neon.vqsubu.v4i32(<4 x i32> %v, <4 x i32> %v)
  %aarch64 = call <vscale x 8 x i32> @llvm.aarch64.sve.ld2.nxv8i32(<vscale x 4 x i1> %m, ptr %p)
  %nvvm = call i32 @llvm.nvvm.clz.ll(i64 %wide)
  %riscv = call i64 @llvm.riscv.sm4ed.i64(i64 %wide, i64 %wide, i8 2)
  %wasm = call <4 x float> @llvm.wasm.fms.v4f32(<4 x float> %x, <4 x float> %x, <4 x float> %x)
  ret void
}

; CHECK:      define void @f(ptr %p, i32 %n, i64 %wide, <4 x i32> %v, <4 x float> %x, <vscale x 4 x i1> %m) {
; CHECK-NEXT:   %1 = atomicrmw volatile uinc_wrap ptr %p, i32 %n syncscope("agent") monotonic, align 4, !noalias.addrspace !0, !amdgpu.no.fine.grained.memory !1
; CHECK-NEXT:   %arm = call <4 x i32> @llvm.usub.sat.v4i32(<4 x i32> %v, <4 x i32> %v)
; CHECK-NEXT:   %2 = call { <vscale x 4 x i32>, <vscale x 4 x i32> } @llvm.aarch64.sve.ld2.sret.nxv4i32(<vscale x 4 x i1> %m, ptr %p)
; CHECK-NEXT:   %3 = extractvalue { <vscale x 4 x i32>, <vscale x 4 x i32> } %2, 0
; CHECK-NEXT:   %4 = call <vscale x 8 x i32> @llvm.vector.insert.nxv8i32.nxv4i32(<vscale x 8 x i32> poison, <vscale x 4 x i32> %3, i64 0)
; CHECK-NEXT:   %5 = extractvalue { <vscale x 4 x i32>, <vscale x 4 x i32> } %2, 1
; CHECK-NEXT:   %aarch64 = call <vscale x 8 x i32> @llvm.vector.insert.nxv8i32.nxv4i32(<vscale x 8 x i32> %4, <vscale x 4 x i32> %5, i64 4)
; CHECK-NEXT:   %ctlz = call i64 @llvm.ctlz.i64(i64 %wide, i1 false)
; CHECK-NEXT:   %ctlz.trunc = trunc i64 %ctlz to i32
; CHECK-NEXT:   %6 = trunc i64 %wide to i32
; CHECK-NEXT:   %7 = trunc i64 %wide to i32
; CHECK-NEXT:   %riscv = call i32 @llvm.riscv.sm4ed(i32 %6, i32 %7, i32 2)
; CHECK-NEXT:   %8 = sext i32 %riscv to i64
; CHECK-NEXT:   %wasm = call <4 x float> @llvm.wasm.relaxed.nmadd.v4f32(<4 x float> %x, <4 x float> %x, <4 x float> %x)
; CHECK-NEXT:   ret void
; CHECK-NEXT: }
; CHECK:      !0 = !{i32 5, i32 6}
; CHECK-NEXT: !1 = !{}
