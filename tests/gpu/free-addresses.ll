; RUN: opt -S -passes=structurizecfg %s | FileCheck %s -check-prefixes=CHECK,STAYS
; RUN: opt -S -passes=structurizecfg -mtriple=x86_64 %s | FileCheck %s -check-prefixes=CHECK,NEAR,SCALED
; RUN: opt -S -passes=structurizecfg -mtriple=riscv64 %s | FileCheck %s -check-prefixes=CHECK,NEAR,UNSCALED

; An address is hoisted out of the block that runs second, if the target's loads can compute it.
; CHECK: %c.inv =
; NEAR-NEXT: %field =
; SCALED-NEXT: %element =
; CHECK-LABEL: late:
; STAYS-NEXT: %field =
; STAYS-NEXT: %element =
; UNSCALED-NEXT: %element =
; CHECK-NEXT: %cell =
define void @f(i1 %c, ptr %p, i64 %i, i64 %j) {
entry:
  br i1 %c, label %late, label %early
early:
  br label %exit
late:
  %field = getelementptr { i32, [2 x i8] }, ptr %p, i64 -1, i32 1, i64 1
  %element = getelementptr [4 x i32], ptr %p, i64 0, i64 %i
  %cell = getelementptr [4 x i8], ptr %p, i64 %i, i64 %j
  br label %exit
exit:
  %a = phi ptr [ null, %early ], [ %field, %late ]
  %b = phi ptr [ null, %early ], [ %element, %late ]
  %d = phi ptr [ null, %early ], [ %cell, %late ]
  ret void
}
