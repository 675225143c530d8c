; RUN: opt -passes='print<domtree>,print<postdomtree>' -disable-output 2>&1 < %s | FileCheck %s

; Neither side of a diamond dominates the join: the entry does. Seen from the exit, the roles are swapped.

; CHECK-LABEL: Inorder Dominator Tree
; CHECK-NEXT:  [1] %entry
; CHECK-NEXT:    [2] %then
; CHECK-NEXT:    [2] %join
; CHECK-NEXT:    [2] %else
; CHECK-LABEL: Inorder PostDominator Tree
; CHECK-NEXT:  [1] <<exit node>>
; CHECK-NEXT:    [2] %join
; CHECK-NEXT:      [3] %then
; CHECK-NEXT:      [3] %entry
; CHECK-NEXT:      [3] %else
define void @diamond(i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  br label %join
else:
  br label %join
join:
  ret void
}
