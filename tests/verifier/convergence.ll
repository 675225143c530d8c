; Convergence control tokens.
; RUN: not irpad opt -S < %s 2>&1 | FileCheck %s --implicit-check-not=error:

declare void @together() convergent

define void @well_formed(i1 %c) convergent {
  %entry = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  %heart = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %entry) ]
  call void @together() [ "convergencectrl"(token %heart) ]
  br i1 %c, label %loop, label %done
done:
  call void @together() [ "convergencectrl"(token %entry) ]
  ret void
}

define void @not_convergent() {
; CHECK: :[[#@LINE+1]]:[[#]]: error: Entry intrinsic can occur only in a convergent function.
  %entry = call token @llvm.experimental.convergence.entry()
  ret void
}

define void @mixed() {
  %anchor = call token @llvm.experimental.convergence.anchor()
; CHECK: :[[#@LINE+1]]:[[#]]: error: Cannot mix controlled and uncontrolled convergence in the same function.
  call void @together()
  ret void
}

define void @overlapping() {
  %outer = call token @llvm.experimental.convergence.anchor()
  %inner = call token @llvm.experimental.convergence.anchor()
  call void @together() [ "convergencectrl"(token %outer) ]
; CHECK: :[[#@LINE+1]]:[[#]]: error: Convergence region is not well-nested.
  call void @together() [ "convergencectrl"(token %inner) ]
  ret void
}

define void @heartless() {
  %anchor = call token @llvm.experimental.convergence.anchor()
  br label %loop
loop:
; CHECK: :[[#@LINE+1]]:[[#]]: error: Convergence token used by an instruction other than
  call void @together() [ "convergencectrl"(token %anchor) ]
  br label %loop
}

define void @two_entries(i1 %c) {
  %anchor = call token @llvm.experimental.convergence.anchor()
  br i1 %c, label %left, label %right
left:
; CHECK: :[[#@LINE+1]]:[[#]]: error: Cycle heart must dominate all blocks in the cycle.
  %heart = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %anchor) ]
  br label %right
right:
  br label %left
}
