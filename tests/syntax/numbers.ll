; Floats print in decimal only if six digits give them back; integers wrap.
; RUN: opt -S < %s | FileCheck %s --strict-whitespace --match-full-lines

@c = global fp128 0xL1
@e = global double 1.e10
@f = global double +1.5
@g = global double 0x1
@h = global half 0x3FF0000000000000
@i = global bfloat 1.0
@j = global double 4.9406564584124654e-324
@k = global i32 s0x0F
@l = global i128 u0xFFFFFFFFFFFFFFFFFFFF
@m = global i1 -1
@n = global double 1.0e400
@o = global i1 2
@p = global x86_fp80 0xK3FFF8000000000000000
@q = global double 0.7
@r = global float 0x7FF0000020000000

; CHECK:source_filename = "<stdin>"
; CHECK-EMPTY:
; CHECK-NEXT:@c = global fp128 0xL00000000000000000000000000000001
; CHECK-NEXT:@e = global double 1.000000e+10
; CHECK-NEXT:@f = global double 1.500000e+00
; CHECK-NEXT:@g = global double 4.940660e-324
; CHECK-NEXT:@h = global half 0xH3C00
; CHECK-NEXT:@i = global bfloat 0xR3F80
; CHECK-NEXT:@j = global double 4.940660e-324
; CHECK-NEXT:@k = global i32 -1
; CHECK-NEXT:@l = global i128 1208925819614629174706175
; CHECK-NEXT:@m = global i1 true
; CHECK-NEXT:@n = global double 0x7FF0000000000000
; CHECK-NEXT:@o = global i1 false
; CHECK-NEXT:@p = global x86_fp80 0xK3FFF8000000000000000
; CHECK-NEXT:@q = global double 0x3FE6666666666666
; CHECK-NEXT:@r = global float 0x7FF0000020000000
