; RUN: opt -S -passes=instcombine < %s | FileCheck %s

define i32 @larger(i32 %a, i32 %b) {
; CHECK-LABEL: @larger(
; CHECK-NEXT:  [[MAX:%.*]] = call i32 @llvm.smax.i32(i32 %a, i32 %b)
; CHECK-NEXT:  [[R:%.*]] = shl i32 [[MAX]], 3
; CHECK-NEXT:  ret i32 [[R]]
  %more = icmp sgt i32 %a, %b
  %max = select i1 %more, i32 %a, i32 %b
  %r = mul i32 8, %max
  ret i32 %r
}
