; A bundle may do what its callee does not, and an analysis does not outlive the edges that it was made for.
; RUN: opt -S -passes=dce < %s | FileCheck %s
; RUN: opt -disable-output -passes='print<domtree>,adce,print<domtree>' < %s 2>&1 | FileCheck %s --check-prefix=TREE

declare void @pure() memory(none) nounwind willreturn

; CHECK-LABEL: @bundles(
; CHECK-NEXT: call void @pure() [ "unknown"() ]
; CHECK-NEXT: br
define void @bundles(i1 %c) {
  call void @pure() [ "deopt"() ]
  call void @pure() [ "unknown"() ]
  br i1 %c, label %detour, label %end
detour:
  br label %end
end:
  ret void
}
; TREE: DominatorTree for function: bundles
; TREE: %detour
; TREE: DominatorTree for function: bundles
; TREE-NOT: %detour
; TREE: Roots
