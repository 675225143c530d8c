; RUN: opt -S -passes=expand-vp < %s | FileCheck %s

; A vector-predicated call works on the lanes that are on in %mask and
; below %evl. A plain sdiv works on all lanes, and a disabled one may
; hold a zero. So the expander makes those lanes divide by one.
;
; Try it: change vp.sdiv to vp.udiv, or hover over a [[VARIABLE]].

define <4 x i32> @divide(<4 x i32> %a, <4 x i32> %b, <4 x i1> %mask, i32 %evl) {
; CHECK-LABEL: define <4 x i32> @divide(
; CHECK:       [[BELOW:%.*]] = icmp ult <4 x i32> <i32 0, i32 1, i32 2, i32 3>,
; CHECK-NEXT:  [[ON:%.*]] = select <4 x i1> [[BELOW]], <4 x i1> %mask,
; CHECK-NEXT:  [[SAFE:%.*]] = select <4 x i1> [[ON]], <4 x i32> %b, <4 x i32> splat (i32 1)
; CHECK-NEXT:  [[Q:%.*]] = sdiv <4 x i32> %a, [[SAFE]]
; CHECK-NEXT:  ret <4 x i32> [[Q]]
  %q = call <4 x i32> @llvm.vp.sdiv(<4 x i32> %a, <4 x i32> %b, <4 x i1> %mask, i32 %evl)
  ret <4 x i32> %q
}
