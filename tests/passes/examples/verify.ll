; Only the other branch defines %one, so it cannot be returned here. A phi would mend that.
; LLVM's opt words its errors otherwise, so a line that reads irpad's calls it by its own name.
; RUN: not irpad opt -disable-output -passes=verify < %s 2>&1 | FileCheck %s

; CHECK: Instruction does not dominate all uses!
define i32 @f(i1 %c) {
entry:
  br i1 %c, label %then, label %done

then:
  %one = add i32 0, 1
  br label %done

done:
  ret i32 %one
}
