; What `--function` prints, and how poison spreads lane by lane.
; DEFINE: %{run} = irpad run %s --function
; DEFINE: %{check} = FileCheck %s --match-full-lines --check-prefix

; RUN: %{run} flags '<127, 1, poison, -128>' | %{check} FLAGS
; FLAGS: <poison, 2, poison, -127>
define <4 x i8> @flags(<4 x i8> %a) {
  %next = add nsw <4 x i8> %a, splat (i8 1)
  ret <4 x i8> %next
}

; RUN: %{run} regroup '<1, 2, poison, 4>' | %{check} REGROUP
; REGROUP: <513, poison>
define <2 x i16> @regroup(<4 x i8> %a) {
  %wide = bitcast <4 x i8> %a to <2 x i16>
  ret <2 x i16> %wide
}

; RUN: %{run} packed '<1, 0, 1, 1, 0>' | %{check} PACKED
; PACKED: <13, <true, false, true, true, false>>
define { i5, <5 x i1> } @packed(<5 x i1> %bits) {
  %slot = alloca i8, align 8
  store <5 x i1> %bits, ptr %slot
  %number = load i5, ptr %slot
  %again = load <5 x i1>, ptr %slot
  %first = insertvalue { i5, <5 x i1> } poison, i5 %number, 0
  %both = insertvalue { i5, <5 x i1> } %first, <5 x i1> %again, 1
  ret { i5, <5 x i1> } %both
}

; RUN: %{run} frozen poison | %{check} ZEROS
; RUN: %{run} frozen poison seed=1 | %{check} ONES
; ZEROS: 0
; ONES: -1
define i32 @frozen(i32 %a) {
  %any = freeze i32 %a
  ret i32 %any
}

; RUN: %{run} floats '<2, -1, inf, 0x7c01>' | %{check} FLOATS
; FLOATS: <1.4140625, nan, poison, nan>
define <4 x half> @floats(<4 x half> %a) {
  %root = call ninf <4 x half> @llvm.sqrt(<4 x half> %a)
  ret <4 x half> %root
}

; RUN: %{run} wide 0xffffffffffffffffffffffff | %{check} WIDE
; WIDE: 6277101735386680763835789423049210091073826769276946612225
define i300 @wide(i300 %a) {
  %square = mul nuw i300 %a, %a
  ret i300 %square
}

; The two phis change at once.
; RUN: %{run} fibonacci 10 | %{check} FIBONACCI
; FIBONACCI: 34
define i32 @fibonacci(i32 %n) {
entry:
  br label %loop
loop:
  %b = phi i32 [ 1, %entry ], [ %sum, %loop ]
  %a = phi i32 [ 0, %entry ], [ %b, %loop ]
  %left = phi i32 [ %n, %entry ], [ %fewer, %loop ]
  %sum = add i32 %a, %b
  %fewer = sub i32 %left, 1
  %done = icmp eq i32 %fewer, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %a
}

; RUN: not %{run} flags 300 2>&1 | %{check} RANGE
; RUN: not %{run} flags '<1, 2' 2>&1 | %{check} BRACKET
; RUN: not %{run} flags b=1 2>&1 | %{check} NAME
; RUN: not irpad run %s 2>&1 | FileCheck %s --check-prefix MAIN
; RANGE: irpad run: a: '300' is not an i8
; BRACKET: irpad run: a: expected a comma or a closing bracket at the end
; NAME: irpad run: b: the function has only the arguments a
; MAIN: irpad run: the file defines no function @main; --function takes one such as @flags,
