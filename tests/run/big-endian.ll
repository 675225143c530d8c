; The data layout decides the order of bytes and the width of pointers.
; RUN: irpad run %s --function f 'i8 [9, 9, 9, 9, 9]' | FileCheck %s --match-full-lines
; CHECK: <1, 2, 3, 4>
; CHECK-NEXT: &0 = i8 [0, 0, 0, 4, 9]
target datalayout = "E-p:32:32"

define <4 x i8> @f(ptr %out) {
  %second = getelementptr ptr, ptr null, i32 1
  store ptr %second, ptr %out
  %bytes = bitcast i32 u0x01020304 to <4 x i8>
  ret <4 x i8> %bytes
}
