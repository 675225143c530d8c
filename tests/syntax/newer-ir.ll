; Forms from LLVM 23 and 24. Floats print as in 22; the rest prints as it is written.
; RUN: irpad opt -S < %s 2> %t | FileCheck %s
; RUN: FileCheck %s --check-prefix=WARN --input-file %t

; CHECK: @floats = global [4 x float] [float 0x40091EB860000000, float 1.000000e+00, float 0x7FF0000000000000, float 3.000000e+00]
; WARN: :[[@LINE+1]]:37: warning: a float that is rounded, named or written in this form is newer than LLVM 22
@floats = global [4 x float] [float 3.140000e+00, float f0x3F800000, float +inf, float 0x1.8p1]

; CHECK: @nulls = global <2 x ptr> zeroinitializer
@nulls = global <2 x ptr> splat (ptr null)

; CHECK: ; Function Attrs: noipa nooutline denormal_fpenv(preservesign, float: dynamic|ieee)
; WARN: warning: a byte type is newer
; WARN: warning: denormal_fpenv is newer
define float @f(b32 %bytes) denormal_fpenv(preservesign|preservesign, float: dynamic|ieee) nooutline noipa {
  ; CHECK: %int = bitcast b32 %bytes to i32
  %int = bitcast b32 %bytes to i32
  ; CHECK: %float = uitofp nsz nneg i32 %int to float
  %float = uitofp nneg nsz i32 %int to float
  ret float %float
}

define <2 x i8> @divide(<2 x i8> %a, <2 x i1> %mask) {
  ; CHECK: call <2 x i8> @llvm.masked.udiv.v2i8(<2 x i8> %a, <2 x i8> %a, <2 x i1> %mask)
  ; WARN: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} is newer than LLVM 22
  %q = call <2 x i8> @llvm.masked.udiv.v2i8(<2 x i8> %a, <2 x i8> %a, <2 x i1> %mask)
  ret <2 x i8> %q
}
