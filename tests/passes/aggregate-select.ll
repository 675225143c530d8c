; RUN: opt -S -passes=split-aggregate-select %s | FileCheck %s --implicit-check-not='select i1 {{[^,]*, [[{%]}}'
; RUN: irpad validate -passes=split-aggregate-select --inputs=100 %s
; RUN: echo 'define void @f(i1 %%c, [4000000000 x i8] %%x) { select i1 %%c, [4000000000 x i8] %%x, [4000000000 x i8] zeroinitializer ret void }' \
; RUN:   | not opt -S -passes=split-aggregate-select 2>&1 | FileCheck %s --check-prefix=LIMIT
; LIMIT: error: irpad splits a select of at most 65536 members

%pair = type { i8, { <2 x i8>, [2 x ptr] }, {} }

; The condition may be undef, and all members must come from the same operand.
; CHECK-LABEL: @nested(
; CHECK-NEXT: [[C:%.*]] = freeze i1 %c
; CHECK-COUNT-4: select i1 [[C]],
define %pair @nested(i1 %c, %pair %x, %pair %y) {
  %r = select i1 %c, %pair %x, %pair %y
  ret %pair %r
}

; CHECK-LABEL: @constants(
; CHECK-NEXT: select i1 %c, i8 97, i8 0
; CHECK-NEXT: insertvalue
; CHECK-NEXT: %r = insertvalue [2 x i8] %{{.*}}, i8 0, 1
define [2 x i8] @constants(i1 noundef %c) {
  %r = select i1 %c, [2 x i8] c"a\00", [2 x i8] zeroinitializer
  ret [2 x i8] %r
}

; CHECK-LABEL: @flags(
; CHECK: select nnan i1 %c, float
define [1 x float] @flags(i1 %c, [1 x float] %x, [1 x float] %y) {
  %r = select nnan i1 %c, [1 x float] %x, [1 x float] %y
  ret [1 x float] %r
}

; CHECK-LABEL: @empty(
; CHECK-NEXT: ret {} %x
define {} @empty(i1 %c, {} %x, {} %y) {
  %r = select i1 %c, {} %x, {} %y
  ret {} %r
}
