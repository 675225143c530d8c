; A function pass refuses invalid IR even if the verifier is switched off.
; RUN: opt -S -disable-verify < %s | FileCheck %s --check-prefix=PRINTED
; RUN: not irpad opt -S -disable-verify -passes=lower-switch < %s 2>&1 | FileCheck %s

; PRINTED: %x = phi i32 [ 0, %done ]
define void @f(i32 %c) {
entry:
  switch i32 %c, label %done []
done:
  ; CHECK: :[[@LINE+1]]:3: error: PHI node entries do not match predecessors!
  %x = phi i32 [ 0, %done ]
  ret void
}
