; Some blocks must not be joined to others.
; RUN: opt -S -passes=predicate,verify %s | FileCheck %s

; CHECK-LABEL: @convergence(
; CHECK: br label %heart
define void @convergence() convergent {
  %outer = call token @llvm.experimental.convergence.entry()
  br label %heart
heart:
  %inner = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %outer) ]
  ret void
}

; CHECK-LABEL: @addresses(
; CHECK: br label %live
; CHECK: {{^}}dead:
; CHECK-NEXT: unreachable
define [2 x ptr] @addresses() {
  br label %live
dead:
  br label %live
live:
  ret [2 x ptr] [ptr blockaddress(@addresses, %live), ptr blockaddress(@addresses, %dead)]
}
