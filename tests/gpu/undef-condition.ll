; RUN: opt -S -passes=structurizecfg %s | FileCheck %s

; %frozen could stand for undef, but it is not at hand on the other path.
; CHECK: phi i1 [ %frozen, %second ], [ undef, %first ]
define void @f(i1 %c) {
first:
  br i1 undef, label %then, label %second
second:
  %frozen = freeze i1 %c
  br i1 %frozen, label %then, label %exit
then:
  br label %exit
exit:
  ret void
}
