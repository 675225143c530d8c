// Tests to type into the page.

import { readFileSync } from "node:fs";

export const EXPAND = "opt -S -passes=pre-isel-intrinsic-lowering";

export const FUNCTION = `define <2 x i8> @f(<2 x i8> %a, <2 x i8> %b, <2 x i1> %m) {
  %q = call <2 x i8> @llvm.vp.sdiv(<2 x i8> %a, <2 x i8> %b, <2 x i1> %m, i32 2)
  ret <2 x i8> %q
}
`;

/** The non-ASCII comment puts bytes and UTF-16 offsets out of step. */
export const PASSING = `; RUN: ${EXPAND} < %s | FileCheck %s
; é → 😀
; CHECK-LABEL: @f(
; CHECK-NEXT: [[SAFE:%.*]] = select
; CHECK-NEXT: sdiv <2 x i8> %a, [[SAFE]]
; CHECK-NEXT: ret
${FUNCTION}`;

/** The test that the picker opens for a pass. */
export function example(name: string): string {
  return readFileSync(new URL(`../passes/examples/${name}.ll`, import.meta.url), "utf8");
}

/** It needs a pass of LLVM's that never asks the target. */
export const INSTCOMBINE = `; RUN: opt -S -passes=instcombine %s | FileCheck %s
define i32 @f(i32 %x) {
; CHECK: shl i32 %x, 3
  %y = mul i32 %x, 8
  ret i32 %y
}
`;

export const LLC = `; RUN: llc -mtriple=riscv64 < %s | FileCheck %s
define i64 @f(i64 %x) {
; CHECK: slli a0, a0, 3
  %y = mul i64 %x, 8
  ret i64 %y
}
`;

export const PAIR = `define i32 @src(i32 noundef %x) {
  %r = mul i32 %x, 3
  ret i32 %r
}
define i32 @tgt(i32 noundef %x) {
  %d = shl i32 %x, 1
  %r = add i32 %d, %x
  ret i32 %r
}
`;
