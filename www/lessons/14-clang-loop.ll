; RUN: opt -S < %s | FileCheck %s
; RUN: irpad run --vscale 2 %s | FileCheck %s --check-prefix=RESULT
; RUN: irpad run --vscale 4 %s | FileCheck %s --check-prefix=RESULT

; CHECK: call void @llvm.vp.store.nxv4i32.p0({{.*}}, <vscale x 4 x i1> %{{.*}}, i32 %{{.*}})
; RESULT: {{^}}3 7 9 7 15 18 7 24 7 30{{$}}

define dso_local void @scale(ptr noalias noundef writeonly captures(none) %a, ptr noalias noundef readonly captures(none) %b, i64 noundef %n) {
entry:
  %cmp5.not = icmp eq i64 %n, 0
  br i1 %cmp5.not, label %for.cond.cleanup, label %vector.body

vector.body:
  %evl.based.iv = phi i64 [ %index.evl.next, %vector.body ], [ 0, %entry ]
  %avl = phi i64 [ %avl.next, %vector.body ], [ %n, %entry ]
  %0 = tail call i32 @llvm.experimental.get.vector.length.i64(i64 %avl, i32 4, i1 true)
  %1 = getelementptr inbounds nuw i32, ptr %b, i64 %evl.based.iv
  %vp.op.load = tail call <vscale x 4 x i32> @llvm.vp.load.nxv4i32.p0(ptr align 4 %1, <vscale x 4 x i1> splat (i1 true), i32 %0)
  %2 = mul nsw <vscale x 4 x i32> %vp.op.load, splat (i32 3)
  %3 = getelementptr inbounds nuw i32, ptr %a, i64 %evl.based.iv
  tail call void @llvm.vp.store.nxv4i32.p0(<vscale x 4 x i32> %2, ptr align 4 %3, <vscale x 4 x i1> splat (i1 true), i32 %0)
  %4 = zext i32 %0 to i64
  %index.evl.next = add i64 %evl.based.iv, %4
  %avl.next = sub nuw i64 %avl, %4
  %5 = icmp eq i64 %avl.next, 0
  br i1 %5, label %for.cond.cleanup, label %vector.body

for.cond.cleanup:
  ret void
}

@a = global [10 x i32] [i32 7, i32 7, i32 7, i32 7, i32 7, i32 7, i32 7, i32 7, i32 7, i32 7]
@b = constant [10 x i32] [i32 1, i32 -2, i32 3, i32 0, i32 5, i32 6, i32 -7, i32 8, i32 -9, i32 10]
@first = constant [3 x i8] c"%d\00"
@other = constant [4 x i8] c" %d\00"

; Scales ten elements, and prints them.
define i32 @main() {
entry:
  call void @scale(ptr @a, ptr @b, i64 10)
  br label %print

print:
  %i = phi i64 [ 0, %entry ], [ %i.next, %print ]
  %format = phi ptr [ @first, %entry ], [ @other, %print ]
  %at = getelementptr i32, ptr @a, i64 %i
  %value = load i32, ptr %at, align 4
  %written = call i32 (ptr, ...) @printf(ptr %format, i32 %value)
  %i.next = add i64 %i, 1
  %more = icmp ult i64 %i.next, 10
  br i1 %more, label %print, label %done

done:
  ret i32 0
}

declare i32 @printf(ptr, ...)

; END.
; COM: # Lesson: A vectorised loop from clang
; COM: Tab: Lanes
; COM:
; COM: `@scale` is what clang 22 makes of this loop for RISC-V, with `-O2 -march=rv64gcv`
; COM: and `restrict` pointers. Only its metadata and the function's own attributes are
; COM: left out.
; COM:
; COM: ```
; COM: for (size_t i = 0; i < n; i++)
; COM:   a[i] = 3 * b[i];
; COM: ```
; COM:
; COM: ## No loop for the remainder
; COM:
; COM: `%avl` counts the elements that are left. On each trip, `get.vector.length` says
; COM: how many to take, as RISC-V's `vsetvli` does, and that is the EVL. The last trip is
; COM: simply shorter, so no scalar loop follows.
; COM:
; COM: Only the load and the store are VP calls. The `mul` runs on all lanes, and its
; COM: poison past the EVL is never stored. Both masks are all true, as the loop has no
; COM: `if`.
; COM:
; COM: ## Task
; COM:
; COM: Do the vectoriser's work for a loop that has one. Change `@scale` to mean:
; COM:
; COM: ```
; COM: if (b[i] > 0) a[i] = 3 * b[i];
; COM: ```
; COM:
; COM: Where the condition is false, `a[i]` must not be written.
; COM:
; COM: ## Hint
; COM:
; COM: One `icmp` on the loaded vector gives a `<vscale x 4 x i1>`. Give it a name, so that
; COM: the numbered values keep their numbers.
; COM:
; COM: ## Solution
; COM:
; COM: The condition becomes the store's mask, while the EVL still deals with the end of
; COM: the arrays. Clang does the same.
; COM:
; COM: ```diff
; COM: -  tail call void @llvm.vp.store.nxv4i32.p0(<vscale x 4 x i32> %2, ptr align 4 %3, <vscale x 4 x i1> splat (i1 true), i32 %0)
; COM: +  %positive = icmp sgt <vscale x 4 x i32> %vp.op.load, zeroinitializer
; COM: +  tail call void @llvm.vp.store.nxv4i32.p0(<vscale x 4 x i32> %2, ptr align 4 %3, <vscale x 4 x i1> %positive, i32 %0)
; COM: ```
