; RUN: opt -S -passes='function(mem2reg,dce,adce,lower-switch,instnamer),verify' < %s | FileCheck %s

; CHECK-LABEL: define void @skipped(i32 %0)
; CHECK-NEXT: %2 = alloca i32
; CHECK-NEXT: switch
define void @skipped(i32 %0) noinline optnone {
  %2 = alloca i32
  switch i32 %0, label %3 []
  ret void
}

; CHECK-LABEL: define void @changed(i32 %arg)
; CHECK-NEXT: bb:
; CHECK-NEXT: br label %bb1
define void @changed(i32 %0) noinline {
  %2 = alloca i32
  switch i32 %0, label %3 []
  ret void
}
