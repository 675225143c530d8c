; LLVM's pass warns at each call that it gets wrong, and at no other. See docs/llvm-faults.md.
; RUN: irpad opt -disable-output -passes=pre-isel-intrinsic-lowering -mtriple=aarch64 %s 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=warning:
; RUN: irpad opt -disable-output -passes=pre-isel-intrinsic-lowering -mtriple=ve %s 2>&1 | count 0
; RUN: irpad opt -disable-output -passes=expand-vp -mtriple=aarch64 %s 2>&1 | count 0
; RUN: not irpad validate -passes=pre-isel-intrinsic-lowering -mtriple=aarch64 %s | FileCheck %s --check-prefix=REFUTED
; RUN: irpad validate --inputs=200 -passes=expand-vp -mtriple=aarch64 %s

; The refinement check sees neither exception flags (@strict) nor a bound on the lanes read (@first_fault).
; REFUTED: @reverse: counterexample
; REFUTED: @count: counterexample
; REFUTED: @poison_in_a_constant: counterexample
; REFUTED: @poison_from_a_load: counterexample
; REFUTED: @gather: counterexample
; REFUTED: @one_bit: counterexample
; REFUTED: @expanded_rightly: no counterexample

define i32 @reverse() {
  ; CHECK: :[[@LINE+1]]:3: warning: {{.*}}vp.reverse wrongly: it will reverse all lanes
  %r = call <4 x i32> @llvm.experimental.vp.reverse(<4 x i32> <i32 10, i32 20, i32 30, i32 40>, <4 x i1> splat (i1 true), i32 2)
  %first = extractelement <4 x i32> %r, i32 0
  ret i32 %first
}

define i32 @count() {
  ; CHECK: :[[@LINE+1]]:3: warning: {{.*}}vp.cttz.elts wrongly: with no lane set
  %n = call i32 @llvm.vp.cttz.elts(<4 x i32> zeroinitializer, i1 false, <4 x i1> splat (i1 true), i32 2)
  ret i32 %n
}

define i32 @first_fault(ptr %p) {
  ; CHECK: :[[@LINE+1]]:3: warning: {{.*}}vp.load.ff wrongly: it can now report more lanes
  %r = call { <4 x i32>, i32 } @llvm.vp.load.ff(ptr %p, <4 x i1> splat (i1 true), i32 2)
  %n = extractvalue { <4 x i32>, i32 } %r, 1
  ret i32 %n
}

define <4 x i32> @poison_in_a_constant(<4 x i32> %v) {
  ; CHECK: :[[@LINE+1]]:3: warning: {{.*}}vp.merge wrongly: its mask is poison past the EVL
  %r = call <4 x i32> @llvm.vp.merge(<4 x i1> <i1 true, i1 true, i1 poison, i1 poison>, <4 x i32> %v, <4 x i32> splat (i32 7), i32 2)
  ret <4 x i32> %r
}

define void @poison_from_a_load(ptr %p, i32 %n) {
  %v = call <4 x i32> @llvm.vp.load(ptr %p, <4 x i1> splat (i1 true), i32 %n)
  %negative = icmp slt <4 x i32> %v, zeroinitializer
  ; CHECK: :[[@LINE+2]]:3: warning: {{.*}}vp.store wrongly: its mask is poison past the EVL
  ; CHECK: :[[@LINE-3]]:3: note: the mask comes from this load
  call void @llvm.vp.store(<4 x i32> zeroinitializer, ptr %p, <4 x i1> %negative, i32 %n)
  ret void
}

define <4 x float> @strict(<4 x float> %a, <4 x float> %b) strictfp {
  ; CHECK: :[[@LINE+1]]:3: warning: {{.*}}vp.fdiv wrongly: in a strictfp function
  %q = call <4 x float> @llvm.vp.fdiv(<4 x float> %a, <4 x float> %b, <4 x i1> splat (i1 true), i32 2) strictfp
  %negated = call <4 x float> @llvm.vp.fneg(<4 x float> %q, <4 x i1> splat (i1 true), i32 2) strictfp
  ret <4 x float> %negated
}

define <2 x i8> @gather(<2 x ptr> %p) {
  ; CHECK: :[[@LINE+1]]:3: warning: {{.*}}vp.gather wrongly: it claims `align 4`, but i8 needs only `align 1`
  %v = call <2 x i8> @llvm.vp.gather(<2 x ptr> %p, <2 x i1> splat (i1 true), i32 2)
  ret <2 x i8> %v
}

define <2 x i1> @one_bit(<2 x i1> %a, <2 x i1> %b) {
  ; CHECK: :[[@LINE+1]]:3: warning: {{.*}}vp.sdiv wrongly: disabled lanes divide by one, which in i1 is -1
  %q = call <2 x i1> @llvm.vp.sdiv(<2 x i1> %a, <2 x i1> %b, <2 x i1> splat (i1 true), i32 1)
  ret <2 x i1> %q
}

define void @expanded_rightly(<4 x i32> %v, <2 x ptr> %p, i32 %n) {
  call <4 x i32> @llvm.experimental.vp.reverse(<4 x i32> %v, <4 x i1> splat (i1 true), i32 4)
  call <4 x i32> @llvm.experimental.vp.splice(<4 x i32> %v, <4 x i32> %v, i32 -1, <4 x i1> splat (i1 true), i32 %n, i32 %n)
  call i32 @llvm.vp.cttz.elts(<4 x i32> %v, i1 true, <4 x i1> splat (i1 true), i32 %n)
  call <2 x i8> @llvm.vp.gather(<2 x ptr> align 1 %p, <2 x i1> splat (i1 true), i32 2)
  ret void
}
