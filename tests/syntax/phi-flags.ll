; LLVM 22's reader drops the fast-math flags of a phi that has attachments.
; RUN: opt -S < %s | FileCheck %s

define void @f() {
entry:
  br label %next
next:
  ; CHECK: %kept = phi nsz float
  %kept = phi nsz float [ 0.0, %entry ]
  ; CHECK: %dropped = phi float
  %dropped = phi nsz float [ 0.0, %entry ], !note !{}
  ret void
}
