; RUN: not opt -S -passes=verify 2>&1 < %s | FileCheck %s

; The way from %entry straight to %join passes no definition of %x. A phi would mend that.

; CHECK: error: Instruction does not dominate all uses!
define i32 @skips(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  %x = add i32 1, 2
  br label %join
join:
  ret i32 %x
}
