//! The page's state with the real engine, in a browser that the tests control.

mod attachments;
mod browser;
mod drafts;
mod lanes;
mod lessons;
mod orders;
mod pasted;
mod released;
mod served;
mod showing;
mod toolchains;
mod workers;

const DIVIDE: &str = "\
; RUN: opt -S -passes=expand-vp < %s | FileCheck %s
; CHECK-LABEL: @divide(
; CHECK: sdiv
define <4 x i32> @divide(<4 x i32> %a, <4 x i32> %b, <4 x i1> %mask, i32 %evl) {
  %q = call <4 x i32> @llvm.vp.sdiv(<4 x i32> %a, <4 x i32> %b, <4 x i1> %mask, i32 %evl)
  ret <4 x i32> %q
}
";

const NEEDS_LLC: &str = "\
; RUN: llc < %s | FileCheck %s
; CHECK: li a0, 7
define i32 @seven() {
  ret i32 7
} ; seven
";
