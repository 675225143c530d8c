; RUN: opt -S %s -o %t && FileCheck %s < %t
; RUN: opt --S -p 'module(function(verify),no-op-module)' -o - - < %s | FileCheck %s
; RUN: opt -disable-output -passes=verify %s | count 0
; RUN: opt %s -o /dev/null
; RUN: opt -S -mtriple=x86_64 -data-layout=e-i64:16 %s | FileCheck %s --check-prefix=LAYOUT
; RUN: not irpad opt -S -data-layout=nonsense %s 2>&1 | FileCheck %s --check-prefix=BAD-LAYOUT
; RUN: not irpad opt -S -passes='function(pre-isel-intrinsic-lowering)' %s 2>&1 | FileCheck %s --check-prefix=LEVEL
; RUN: not irpad opt -S -passes=verify --expandvp %s 2>&1 | FileCheck %s --check-prefix=BOTH
; RUN: not irpad opt -S --expandvp-override-evl-transform=convert %s 2>&1 | FileCheck %s --check-prefix=WORD

; CHECK: load i64, ptr %p, align 4
; LAYOUT: target datalayout = "e-i64:16"
; LAYOUT: load i64, ptr %p, align 2
; BAD-LAYOUT: opt: -data-layout:
; LEVEL: opt: unknown function pass 'pre-isel-intrinsic-lowering'
; BOTH: opt: name passes with -passes= or with flags, not both
; WORD: Cannot find option named 'convert'

define i64 @f(ptr %p) {
  %v = load i64, ptr %p
  ret i64 %v
}
