; Each variable of a C function starts in a stack slot. Where two stores meet, a phi takes the slot's place.
; RUN: opt -S -passes=mem2reg < %s | FileCheck %s

; CHECK-LABEL: define i32 @clamp(
; CHECK-NOT: alloca
; CHECK: %result.0 = phi i32 [ 0, %negative ], [ %x, %entry ]
; CHECK-NEXT: ret i32 %result.0
define i32 @clamp(i32 %x) {
entry:
  %result = alloca i32
  store i32 %x, ptr %result
  %is.negative = icmp slt i32 %x, 0
  br i1 %is.negative, label %negative, label %done

negative:
  store i32 0, ptr %result
  br label %done

done:
  %value = load i32, ptr %result
  ret i32 %value
}
