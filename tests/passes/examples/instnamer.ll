; Numbers have to stay in sequence; names leave you free to add and remove lines.
; RUN: opt -S -passes=instnamer < %s | FileCheck %s

; CHECK-LABEL: define i32 @f(i32 %arg, i32 %arg1)
; CHECK-NEXT: bb:
; CHECK-NEXT: %i = add i32 %arg, %arg1
; CHECK-NEXT: %i2 = mul i32 %i, %i
define i32 @f(i32 %0, i32 %1) {
  %3 = add i32 %0, %1
  %4 = mul i32 %3, %3
  ret i32 %4
}
