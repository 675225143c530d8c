; Numbers may skip; the output closes the gaps.
; RUN: opt -S < %s | FileCheck %s --strict-whitespace --match-full-lines

@0 = global i32 0
@"" = global ptr @0
@5 = global ptr @1

define void @7(i32, i32 %1, i32 %5) {
  %7 = add i32 %0, %5
  br label %9
9:
  add i32 1, 2
  ret void
}

; CHECK:source_filename = "<stdin>"
; CHECK-EMPTY:
; CHECK-NEXT:@0 = global i32 0
; CHECK-NEXT:@1 = global ptr @0
; CHECK-NEXT:@2 = global ptr @1
; CHECK-EMPTY:
; CHECK-NEXT:define void @3(i32 %0, i32 %1, i32 %2) {
; CHECK-NEXT:  %4 = add i32 %0, %2
; CHECK-NEXT:  br label %5
; CHECK-EMPTY:
; CHECK-NEXT:5:                                                ; preds = %3
; CHECK-NEXT:  %6 = add i32 1, 2
; CHECK-NEXT:  ret void
; CHECK-NEXT:}
