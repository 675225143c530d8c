; Each aggregate has one form.
; RUN: opt -S < %s | FileCheck %s --strict-whitespace --match-full-lines

@g = global [0 x i32] []
@h = global {} {}
@i = global <{}> <{}>
@j = global [2 x i8] [i8 1, i8 undef]
@k = global [2 x i8] [i8 65, i8 0]
@l = global {i8, i8} {i8 undef, i8 poison}
@m = global [0 x i8] c""
@va = global <2 x i1> <i1 true, i1 true>
@vb = global <2 x float> <float -0.0, float -0.0>
@vc = global <2 x i8> <i8 1, i8 undef>
@vd = global <1 x ptr> <ptr null>
@ve = global [1 x <2 x i8>] [<2 x i8> splat (i8 0)]
@vf = global <2 x i64> splat (i64 ptrtoint (ptr @va to i64))

; CHECK:source_filename = "<stdin>"
; CHECK-EMPTY:
; CHECK-NEXT:@g = global [0 x i32] poison
; CHECK-NEXT:@h = global {} zeroinitializer
; CHECK-NEXT:@i = global <{}> zeroinitializer
; CHECK-NEXT:@j = global [2 x i8] [i8 1, i8 undef]
; CHECK-NEXT:@k = global [2 x i8] c"A\00"
; CHECK-NEXT:@l = global { i8, i8 } { i8 undef, i8 poison }
; CHECK-NEXT:@m = global [0 x i8] zeroinitializer
; CHECK-NEXT:@va = global <2 x i1> splat (i1 true)
; CHECK-NEXT:@vb = global <2 x float> splat (float -0.000000e+00)
; CHECK-NEXT:@vc = global <2 x i8> <i8 1, i8 undef>
; CHECK-NEXT:@vd = global <1 x ptr> zeroinitializer
; CHECK-NEXT:@ve = global [1 x <2 x i8>] zeroinitializer
; CHECK-NEXT:@vf = global <2 x i64> <i64 ptrtoint (ptr @va to i64), i64 ptrtoint (ptr @va to i64)>
