; SPIR-V before 1.4 cannot select a struct or an array, so each member is selected by itself.
; RUN: opt -S -passes=split-aggregate-select < %s | FileCheck %s

; CHECK-LABEL: @choose(
; CHECK: select i1 %c, i32 %{{.*}}, i32 7
; CHECK: select i1 %c, float %{{.*}}, float 0.0
; CHECK: select i1 %c, float %{{.*}}, float 1.0
; CHECK-NEXT: %r = insertvalue { i32, [2 x float] } %{{.*}}, float %{{.*}}, 1, 1
define { i32, [2 x float] } @choose(i1 noundef %c, { i32, [2 x float] } %x) {
  %r = select i1 %c, { i32, [2 x float] } %x, { i32, [2 x float] } { i32 7, [2 x float] [float 0.0, float 1.0] }
  ret { i32, [2 x float] } %r
}
