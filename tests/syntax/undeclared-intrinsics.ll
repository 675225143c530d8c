; They are declared in the order of their written names, with the right suffixes.
; RUN: opt -S < %s | FileCheck %s --strict-whitespace --match-full-lines

define i32 @f() {
  %a = call i32 @llvm.ctpop(i32 1)
  %b = call i64 @llvm.ctpop.i32(i64 1)
  %c = call i32 @llvm.abs.i32(i32 1, i1 0)
  call void @llvm.made.up()
  ret i32 %a
}

declare void @llvm.made.up() nounwind

; CHECK:source_filename = "<stdin>"
; CHECK-EMPTY:
; CHECK-NEXT:define i32 @f() {
; CHECK-NEXT:  %a = call i32 @llvm.ctpop.i32(i32 1)
; CHECK-NEXT:  %b = call i64 @llvm.ctpop.i64(i64 1)
; CHECK-NEXT:  %c = call i32 @llvm.abs.i32(i32 1, i1 false)
; CHECK-NEXT:  call void @llvm.made.up()
; CHECK-NEXT:  ret i32 %a
; CHECK-NEXT:}
; CHECK-EMPTY:
; CHECK-NEXT:; Function Attrs: nounwind
; CHECK-NEXT:; Unknown intrinsic
; CHECK-NEXT:declare void @llvm.made.up() #0
; CHECK-EMPTY:
; CHECK-NEXT:; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
; CHECK-NEXT:declare i32 @llvm.abs.i32(i32, i1 immarg) #1
; CHECK-EMPTY:
; CHECK-NEXT:; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
; CHECK-NEXT:declare i32 @llvm.ctpop.i32(i32) #2
; CHECK-EMPTY:
; CHECK-NEXT:; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
; CHECK-NEXT:declare i64 @llvm.ctpop.i64(i64) #2
; CHECK-EMPTY:
; CHECK-NEXT:attributes #0 = { nounwind }
; CHECK-NEXT:attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
; CHECK-NEXT:attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
