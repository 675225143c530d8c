; Uses that their definitions do not dominate, and phis that do not fit their edges.
; RUN: not irpad opt -S < %s 2>&1 | FileCheck %s --implicit-check-not=error:

define i32 @skipped(i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  %x = add i32 1, 2
  br label %join
else:
  br label %join
join:
; CHECK: :[[#@LINE+3]]:[[#]]: error: Instruction does not dominate all uses!
; CHECK: note: the path %entry -> %else -> %join reaches this use without defining %x
; CHECK: note: %x is defined here, in %then
  ret i32 %x
}

define i32 @numbered(i1 %0) {
  br i1 %0, label %2, label %4
2:
  %3 = add i32 1, 2
  br label %4
4:
; CHECK: :[[#@LINE+3]]:[[#]]: error: Instruction does not dominate all uses!
; CHECK: note: the path %1 -> %4 reaches this use without defining %3
; CHECK: note: %3 is defined here, in %2
  %5 = phi i32 [ %3, %1 ], [ %3, %2 ]
  ret i32 %5
}

define void @too_early() {
; CHECK: :[[#@LINE+2]]:[[#]]: error: Instruction does not dominate all uses!
; CHECK: note: %b is defined here, later in the same block
  %a = add i32 %b, 1
; CHECK: :[[#@LINE+1]]:[[#]]: error: Only PHI nodes may reference their own value!
  %b = add i32 %b, 1
  ret void
}

define i32 @unwound() personality ptr null {
entry:
  %r = invoke i32 @skipped(i1 true) to label %done unwind label %pad
done:
  ret i32 %r
pad:
  %e = landingpad ptr cleanup
; CHECK: :[[#@LINE+3]]:[[#]]: error: Instruction does not dominate all uses!
; CHECK: note: the path %entry -> %pad reaches this use without defining %r
; CHECK: note: %r is defined only on the edge to %done
  ret i32 %r
}

define void @unreachable_code_may_do_anything() {
  ret void
dead:
  %a = add i32 %b, %a
  %b = add i32 %a, 1
  br label %dead
}

define void @missing_entry(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
; CHECK: :[[#@LINE+2]]:[[#]]: error: PHINode should have one entry for each predecessor of its parent basic block!
; CHECK: note: %side branches to the phi's block, but has no entry
  %p = phi i32 [ 0, %entry ]
  ret void
}

define void @wrong_entry() {
entry:
  br label %join
join:
; CHECK: :[[#@LINE+3]]:[[#]]: error: PHI node entries do not match predecessors!
; CHECK: note: %entry branches to the phi's block, but has no entry
; CHECK: note: %join has an entry, but does not branch to the phi's block
  %p = phi i32 [ 0, %join ]
  ret void
}

define void @two_edges(i1 %c) {
entry:
  br i1 %c, label %join, label %join
join:
; CHECK: :[[#@LINE+2]]:[[#]]: error: PHI node has multiple entries for the same basic block with different incoming
; CHECK: note: the entries for %entry differ
  %p = phi i32 [ 0, %entry ], [ 1, %entry ]
  %q = add i32 %p, 1
; CHECK: :[[#@LINE+2]]:[[#]]: error: PHI nodes not grouped at top of basic block!
; CHECK: note: every phi of the block must come before this
  %late = phi i32 [ 0, %entry ], [ 0, %entry ]
  ret void
}

define void @loop_to_entry() {
entry:
; CHECK: :[[#@LINE+2]]:[[#]]: error: Entry block to function must not have predecessors!
; CHECK: note: this block is the first, so it is the entry
  br label %entry
}
