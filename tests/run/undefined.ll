; Undefined behaviour stops the run at its instruction, with status 70.
; DEFINE: %{run} = not irpad run %s --function
; RUN: %{run} divide 1 0 2>&1 | FileCheck %s --check-prefix=ZERO
; RUN: %{run} divide -128 -1 2>&1 | FileCheck %s --check-prefix=OVERFLOW
; RUN: %{run} divide 1 poison 2>&1 | FileCheck %s --check-prefix=DIVISOR
define i8 @divide(i8 %a, i8 %b) {
  ; ZERO: undefined.ll:[[@LINE+3]]:3: error: undefined behaviour: division by zero
  ; OVERFLOW: signed division overflows
  ; DIVISOR: the divisor is poison
  %q = sdiv i8 %a, %b
  ret i8 %q
}

; RUN: %{run} caller 2>&1 | FileCheck %s --check-prefix=CALLER
define i8 @caller() {
  ; CALLER: error: undefined behaviour: division by zero
  ; CALLER: undefined.ll:[[@LINE+1]]:3: note: called from here
  %q = call i8 @divide(i8 1, i8 0)
  ret i8 %q
}

; RUN: %{run} branch 127 2>&1 | FileCheck %s --check-prefix=BRANCH
; RUN: %{run} branch 1 2>&1 | FileCheck %s --check-prefix=UNREACHABLE
; BRANCH: the branch's condition is poison
; UNREACHABLE: 'unreachable' was reached
define void @branch(i8 %a) {
  %next = add nsw i8 %a, 1
  %c = icmp sgt i8 %next, 0
  br i1 %c, label %never, label %done
never:
  unreachable
done:
  ret void
}

; RUN: %{run} read 'i32 [1, 2]' 8 2>&1 | FileCheck %s --check-prefix=BOUNDS
; RUN: %{run} read 'i32 [1, 2]' 2 2>&1 | FileCheck %s --check-prefix=ALIGN
; RUN: %{run} read 'i32 [1, 2]' 12 2>&1 | FileCheck %s --check-prefix=INBOUNDS
; RUN: %{run} read null 0 2>&1 | FileCheck %s --check-prefix=NULL
; BOUNDS: read of 4 bytes at offset 8 of an object of 8 bytes
; ALIGN: the access needs alignment 4, and its address has only 2
; INBOUNDS: the address is poison
; NULL: read of 4 bytes through a null pointer
define i32 @read(ptr %base, i64 %offset) {
  %at = getelementptr inbounds i8, ptr %base, i64 %offset
  %value = load i32, ptr %at
  ret i32 %value
}

; A pointer keeps its object through memory, even once another object has the same slot.
; RUN: %{run} freed 2>&1 | FileCheck %s --check-prefix=FREED
; FREED: write of 1 byte in memory that was freed
define void @freed() {
  %slot = alloca ptr
  %old = call ptr @malloc(i64 1)
  store ptr %old, ptr %slot
  call void @free(ptr %old)
  %new = call ptr @malloc(i64 1)
  %again = load ptr, ptr %slot
  store i8 0, ptr %again
  ret void
}

; RUN: %{run} freed_twice 2>&1 | FileCheck %s --check-prefix=TWICE
; TWICE: this memory was already freed
define void @freed_twice() {
  %p = call ptr @malloc(i64 1)
  call void @free(ptr %p)
  call void @free(ptr %p)
  ret void
}

; RUN: %{run} escaped 2>&1 | FileCheck %s --check-prefix=LIFETIME
; RUN: %{run} ended 2>&1 | FileCheck %s --check-prefix=LIFETIME
; LIFETIME: in an alloca outside its lifetime
define ptr @local() {
  %p = alloca i8
  ret ptr %p
}
define i8 @escaped() {
  %p = call ptr @local()
  %value = load i8, ptr %p
  ret i8 %value
}
define void @ended() {
  %p = alloca i8
  call void @llvm.lifetime.start.p0(ptr %p)
  store i8 1, ptr %p
  call void @llvm.lifetime.end.p0(ptr %p)
  store i8 2, ptr %p
  ret void
}

; RUN: %{run} constant 2>&1 | FileCheck %s --check-prefix=CONSTANT
; RUN: %{run} unterminated 2>&1 | FileCheck %s --check-prefix=UNTERMINATED
; CONSTANT: write of 1 byte in a constant
; UNTERMINATED: read of 3 bytes at offset 0 of an object of 2 bytes
@text = constant [2 x i8] c"ab"
define void @constant() {
  store i8 0, ptr @text
  ret void
}
define i64 @unterminated() {
  %length = call i64 @strlen(ptr @text)
  ret i64 %length
}

; RUN: %{run} unwritten 2>&1 | FileCheck %s --check-prefix=UNWRITTEN
; RUN: %{run} promised 9 2>&1 | FileCheck %s --check-prefix=RANGE
; UNWRITTEN: the result is undef, and must be well defined (noundef)
; RANGE: an argument is outside what is promised of it
define noundef i8 @unwritten() {
  %p = alloca i8
  %value = load i8, ptr %p
  ret i8 %value
}
define void @promised(i8 noundef range(i8 -1, 9) %a) {
  ret void
}

; RUN: %{run} overlap 2>&1 | FileCheck %s --check-prefix=OVERLAP
; OVERLAP: the two ranges of a memcpy overlap
define void @overlap(ptr %from) {
  %to = getelementptr i8, ptr %from, i64 1
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 2, i1 false)
  ret void
}

; RUN: %{run} mistyped 2>&1 | FileCheck %s --check-prefix=MISTYPED
; MISTYPED: the call's type is not that of @divide
define void @mistyped() {
  call i8 @divide(float 1.0)
  ret void
}

; RUN: %{run} read_only 2>&1 | FileCheck %s --check-prefix=READ-ONLY
; RUN: %{run} assumed '&0+4' 2>&1 | FileCheck %s --check-prefix=ASSUMED
; READ-ONLY: write of 1 byte through a read-only argument
; ASSUMED: an operand of llvm.assume is outside what is promised of it
define void @read_only(ptr readonly %p) {
  store i8 0, ptr %p
  ret void
}
define void @assumed(ptr %p) {
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 8) ]
  ret void
}

declare ptr @malloc(i64)
declare void @free(ptr)
declare i64 @strlen(ptr)
