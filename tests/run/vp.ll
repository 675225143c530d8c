; A disabled lane has no effect, and is poison in the result.
; DEFINE: %{run} = irpad run %s --function
; DEFINE: %{check} = FileCheck %s --check-prefix

; RUN: %{run} divide 12 '<3, 0, 4, 0>' '<1, 0, 1, poison>' 3 | %{check} DIVIDE
; RUN: not %{run} divide 12 '<3, 0, 4, 0>' true 3 2>&1 | %{check} ENABLED
; RUN: not %{run} divide n=5 2>&1 | %{check} LONG
; DIVIDE: <4, poison, 3, poison>
; ENABLED: division by zero, in lane 1
; LONG: the vector length 5 is more than the 4 lanes
define <4 x i32> @divide(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m, i32 %n) {
  %q = call <4 x i32> @llvm.vp.sdiv(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m, i32 %n)
  ret <4 x i32> %q
}

; Without arguments it has sensible ones.
; RUN: %{run} reverse | %{check} TWO
; RUN: %{run} reverse --vscale 4 m=true n=7 | %{check} FOUR
; TWO: <3, poison, 1, poison>
; FOUR: <7, 6, 5, 4, 3, 2, 1, poison>
define <vscale x 2 x i8> @reverse(<vscale x 2 x i8> %a, <vscale x 2 x i1> %m, i32 %n) {
  %r = call <vscale x 2 x i8> @llvm.experimental.vp.reverse(<vscale x 2 x i8> %a, <vscale x 2 x i1> %m, i32 %n)
  ret <vscale x 2 x i8> %r
}

; RUN: %{run} store 'to = i16 [0, 0, 0]' | %{check} STORE
; RUN: not %{run} store 'to = i16 [0, 0, 0]' n=4 2>&1 | %{check} PAST
; RUN: not %{run} store 'm = <1, poison>' 2>&1 | %{check} POISON
; STORE: &0 = i16 [1, 0, 3]
; PAST: write of 2 bytes at offset 6 of an object of 6 bytes, in lane 3
; POISON: the mask bit is poison, in lane 1
define void @store(<4 x i16> %a, ptr %to, <4 x i1> %m, i32 %n) {
  call void @llvm.vp.store(<4 x i16> %a, ptr %to, <4 x i1> %m, i32 %n)
  ret void
}

; RUN: %{run} first_fault 'i8 [5, 6]' | %{check} FAULT
; RUN: not %{run} first_fault 'i8 []' 2>&1 | %{check} FIRST
; FAULT: <<5, 6, poison, poison>, 2>
; FIRST: read of 1 byte at offset 0 of an object of 0 bytes, in lane 0
define { <4 x i8>, i32 } @first_fault(ptr %from) {
  %r = call { <4 x i8>, i32 } @llvm.vp.load.ff(ptr %from, <4 x i1> splat (i1 true), i32 4)
  ret { <4 x i8>, i32 } %r
}

; RUN: %{run} product 2 '<3, poison, 5, 0>' | %{check} PRODUCT
; PRODUCT: 30.0
define float @product(float %start, <4 x float> %a, <4 x i1> %m, i32 %n) {
  %r = call float @llvm.vp.reduce.fmul(float %start, <4 x float> %a, <4 x i1> %m, i32 %n)
  ret float %r
}
