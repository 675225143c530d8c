; Running both sides finds the faults of LLVM 22's expander, and none in expand-vp.
; RUN: not irpad validate -passes=pre-isel-intrinsic-lowering %s | FileCheck %s
; RUN: irpad validate -passes=expand-vp %s | FileCheck %s --check-prefix=SOUND
; SOUND-COUNT-4: {{^@.*: no counterexample in [0-9]+ inputs$}}

; CHECK: @reverse: counterexample: After returns {{[0-9]+}} in lane 0, and Before {{[0-9]+$}}
define <vscale x 2 x i32> @reverse(<vscale x 2 x i32> %a, <vscale x 2 x i1> %m, i32 %n) {
  %r = call <vscale x 2 x i32> @llvm.experimental.vp.reverse(<vscale x 2 x i32> %a, <vscale x 2 x i1> %m, i32 %n)
  ret <vscale x 2 x i32> %r
}

; CHECK: @count: counterexample: After returns 4, and Before 0
; CHECK-NEXT: inputs: vscale = 1; a = <0, 0, 0, 0>; m = <false, false, false, false>; n = 0
define i32 @count(<4 x i32> %a, <4 x i1> %m, i32 %n) {
  %r = call i32 @llvm.vp.cttz.elts(<4 x i32> %a, i1 false, <4 x i1> %m, i32 %n)
  ret i32 %r
}

; CHECK: @poison_mask: counterexample: {{.*}} the divisor is poison, in lane {{[0-3]}} (an input is poison)
define <4 x i32> @poison_mask(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m, i32 %n) {
  %q = call <4 x i32> @llvm.vp.sdiv(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m, i32 %n)
  ret <4 x i32> %q
}

; CHECK: @definite_mask: no counterexample
define <4 x i32> @definite_mask(<4 x i32> %a, <4 x i32> %b, <4 x i1> noundef %m, i32 %n) {
  %q = call <4 x i32> @llvm.vp.sdiv(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m, i32 %n)
  ret <4 x i32> %q
}
