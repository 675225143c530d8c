; RUN: opt -S -passes=expand-vp < %s | FileCheck %s

; This test has three mistakes. FileCheck would report the first, stop
; before the second, and never notice the third. Can you mend them?

define <2 x i64> @remainder(<2 x i64> %a, <2 x i64> %b, <2 x i1> %mask, i32 %evl) {
; CHECK-LABEL: define <2 x i64> @remainder(
; CHECK:       [[BELOW:%.*]] = icmp ult <2 x i32> <i32 0, i32 1>,
; CHECK-NEXT:  [[ON:%.*]] = select <2 x i1> [[BELOW]], <2 x i1> %mask,
; CHECK-NEXT:  [[SAFE:%.*]] = select <2 x i1> [[ON]], <2 x i64> %b, <2 x i64> splat (i64 0)
; CHECK-NEXT:  ret <2 x i64>
; CHECK-NOT    call
  %r = call <2 x i64> @llvm.vp.urem(<2 x i64> %a, <2 x i64> %b, <2 x i1> %mask, i32 %evl)
  ret <2 x i64> %r
}
