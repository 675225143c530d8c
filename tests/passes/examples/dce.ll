; An unused result without effects goes, and then what only it used.
; RUN: opt -S -passes=dce < %s | FileCheck %s

; CHECK-LABEL: define i32 @f(
; CHECK-NEXT: %kept = add i32 %x, 1
; CHECK-NEXT: store i32 %x, ptr %p
; CHECK-NEXT: ret i32 %kept
define i32 @f(i32 %x, ptr %p) {
  %square = mul i32 %x, %x
  %unused = add i32 %square, 1
  %kept = add i32 %x, 1
  store i32 %x, ptr %p
  ret i32 %kept
}
