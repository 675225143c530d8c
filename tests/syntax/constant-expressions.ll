; The reader folds what it can.
; RUN: opt -S < %s | FileCheck %s --strict-whitespace --match-full-lines

@a = global i64 ptrtoint (ptr getelementptr (i32, ptr null, i32 1) to i64)
@b = global ptr getelementptr inbounds nuw ([4 x i8], ptr @a, i64 0, i64 0)
@c = global ptr getelementptr inbounds inrange(-8, 16) (i8, ptr @a, i64 8)
@d = global i32 trunc (i64 sub (i64 ptrtoint (ptr @a to i64), i64 ptrtoint (ptr @b to i64)) to i32)
@e = global <2 x ptr> getelementptr (i8, ptr @a, <2 x i64> <i64 1, i64 1>)
@f = global <2 x ptr> getelementptr ({i8,i8}, ptr @a, <2 x i64> <i64 1, i64 2>, <2 x i32> <i32 1, i32 1>)
@g = global <2 x ptr> getelementptr ([4 x i8], <2 x ptr> <ptr @a, ptr @b>, i64 1, i64 2)
@h = global ptr addrspace(1) addrspacecast (ptr null to ptr addrspace(1))
@i = global i64 add nuw nsw (i64 1, i64 ptrtoint (ptr @a to i64))
@j = global i64 ptrtoaddr (ptr @a to i64)
@k = global double bitcast (i64 ptrtoint (ptr @a to i64) to double)
@l = global ptr inttoptr (i64 ptrtoint (ptr @a to i64) to ptr)
define <vscale x 2 x ptr> @splat() { ret <vscale x 2 x ptr> splat (ptr @splat) }
define <vscale x 2 x i32> @shuffle() { ret <vscale x 2 x i32> shufflevector (<vscale x 2 x i32> insertelement (<vscale x 2 x i32> undef, i32 7, i32 0), <vscale x 2 x i32> undef, <vscale x 2 x i32> zeroinitializer) }

; CHECK:source_filename = "<stdin>"
; CHECK-EMPTY:
; CHECK-NEXT:@a = global i64 ptrtoint (ptr getelementptr (i32, ptr null, i32 1) to i64)
; CHECK-NEXT:@b = global ptr @a
; CHECK-NEXT:@c = global ptr getelementptr inbounds inrange(-8, 16) (i8, ptr @a, i64 8)
; CHECK-NEXT:@d = global i32 trunc (i64 sub (i64 ptrtoint (ptr @a to i64), i64 ptrtoint (ptr @b to i64)) to i32)
; CHECK-NEXT:@e = global <2 x ptr> getelementptr (i8, ptr @a, <2 x i64> splat (i64 1))
; CHECK-NEXT:@f = global <2 x ptr> getelementptr ({ i8, i8 }, ptr @a, <2 x i64> <i64 1, i64 2>, i32 1)
; CHECK-NEXT:@g = global <2 x ptr> getelementptr ([4 x i8], <2 x ptr> <ptr @a, ptr @b>, <2 x i64> splat (i64 1), <2 x i64> splat (i64 2))
; CHECK-NEXT:@h = global ptr addrspace(1) addrspacecast (ptr null to ptr addrspace(1))
; CHECK-NEXT:@i = global i64 add (i64 ptrtoint (ptr @a to i64), i64 1)
; CHECK-NEXT:@j = global i64 ptrtoaddr (ptr @a to i64)
; CHECK-NEXT:@k = global double bitcast (i64 ptrtoint (ptr @a to i64) to double)
; CHECK-NEXT:@l = global ptr inttoptr (i64 ptrtoint (ptr @a to i64) to ptr)
; CHECK-EMPTY:
; CHECK-NEXT:define <vscale x 2 x ptr> @splat() {
; CHECK-NEXT:  ret <vscale x 2 x ptr> shufflevector (<vscale x 2 x ptr> insertelement (<vscale x 2 x ptr> poison, ptr @splat, i64 0), <vscale x 2 x ptr> poison, <vscale x 2 x i32> zeroinitializer)
; CHECK-NEXT:}
; CHECK-EMPTY:
; CHECK-NEXT:define <vscale x 2 x i32> @shuffle() {
; CHECK-NEXT:  ret <vscale x 2 x i32> splat (i32 7)
; CHECK-NEXT:}
