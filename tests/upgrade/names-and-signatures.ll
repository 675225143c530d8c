; A declaration that is renamed, remangled or given new parameters moves to the end, with LLVM's attributes.
; RUN: opt -S < %s | FileCheck %s

%pair = type { i32, i1 }

declare i32 @llvm.ctlz.i32(i32)
declare i32 @llvm.experimental.vector.reduce.add.v2i32(<2 x i32>)
declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i32, i1)
declare i32 @llvm.smax.i64(i32, i32)
declare i32 @llvm.umax.i32(i32, i32) cold
declare %pair @llvm.sadd.with.overflow.i32(i32, i32)

define %pair @f(<2 x i32> %v, i8* %p) {
  %sum = call i32 @llvm.experimental.vector.reduce.add.v2i32(<2 x i32> %v)
  %zeros = call i32 @llvm.ctlz.i32(i32 %sum)
  %most = call i32 @llvm.smax.i64(i32 %sum, i32 %zeros)
  %turned = call <2 x i32> @llvm.vector.splice.v2i32(<2 x i32> %v, <2 x i32> %v, i32 -1)
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* nonnull %p, i8* %p, i64 8, i32 4, i1 false)
  %both = call %pair @llvm.sadd.with.overflow.i32(i32 %most, i32 1)
  ret %pair %both
}

; CHECK:      declare i32 @llvm.umax.i32(i32, i32) #0
; CHECK:      define %pair @f(<2 x i32> %v, ptr %p) {
; CHECK-NEXT:   %sum = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %v)
; CHECK-NEXT:   %zeros = call i32 @llvm.ctlz.i32(i32 %sum, i1 false)
; CHECK-NEXT:   %most = call i32 @llvm.smax.i32(i32 %sum, i32 %zeros)
; CHECK-NEXT:   %1 = call <2 x i32> @llvm.vector.splice.right.v2i32(<2 x i32> %v, <2 x i32> %v, i32 1)
; CHECK-NEXT:   call void @llvm.memcpy.p0.p0.i64(ptr nonnull align 4 %p, ptr align 4 %p, i64 8, i1 false)
; CHECK-NEXT:   %2 = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %most, i32 1)
; CHECK-NEXT:   %3 = extractvalue { i32, i1 } %2, 0
; CHECK-NEXT:   %4 = insertvalue %pair poison, i32 %3, 0
; CHECK-NEXT:   %5 = extractvalue { i32, i1 } %2, 1
; CHECK-NEXT:   %6 = insertvalue %pair %4, i1 %5, 1
; CHECK-NEXT:   ret %pair %6
; CHECK-NEXT: }
; CHECK:      declare <2 x i32> @llvm.vector.splice.right.v2i32(<2 x i32>, <2 x i32>, i32 immarg) #1
; CHECK:      declare i32 @llvm.ctlz.i32(i32, i1 immarg) #1
; CHECK:      declare i32 @llvm.vector.reduce.add.v2i32(<2 x i32>) #1
; CHECK:      declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #2
; CHECK:      declare i32 @llvm.smax.i32(i32, i32) #0
; CHECK:      declare { i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32) #0
