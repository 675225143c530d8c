; A round trip keeps the first file's name, and upgrades an old data layout as LLVM's bitcode reader does.
; RUN: llvm-as %s -o %t.bc && llvm-dis %t.bc
; RUN: FileCheck %s --check-prefixes=CHECK,FILE < %t.ll
; RUN: llvm-as < %s | opt | llvm-dis | llvm-as | llvm-dis | FileCheck %s

; RUN: echo 'oops' | not llvm-as
; RUN: not llvm-dis < %s

; FILE:      ; ModuleID = '{{.*}}.tmp.bc'
; FILE-NEXT: source_filename = "{{.*}}round-trip.ll"
; CHECK:     target datalayout = "e-i64:64-i128:128-n8"
target datalayout = "e-i64:64-n8"
target triple = "x86_64-unknown-linux-gnu"

; CHECK:      define i8 @f(i8 %0) {
; CHECK-NEXT:   ret i8 %0
define i8 @f(i8) {
  ret i8 %0
}
