; RUN: irpad run %s | FileCheck %s
; RUN: opt -S -passes=verify %s -o %t.1 && irpad run %t.1 | FileCheck %s \
; RUN:   && FileCheck %s --check-prefix=SSA < %t.1
; RUN: opt -S -passes=verify %t.1 -o %t.2 && irpad run %t.2 | FileCheck %s \
; RUN:   && FileCheck %s --check-prefix=VP < %t.2
; RUN: opt -S -passes=verify %t.2 -o %t.3 && irpad run %t.3 | FileCheck %s \
; RUN:   && FileCheck %s --check-prefix=MASKED < %t.3
; RUN: opt -S -passes=verify %t.3 -o %t.4 && irpad run %t.4 | FileCheck %s \
; RUN:   && FileCheck %s --check-prefix=SCALAR < %t.4

; CHECK: {{^}}5 20 -10 40 50 8 70{{$}}
; SSA: = phi i32
; SSA: = sdiv i32
; VP: call <4 x i32> @llvm.vp.sdiv.v4i32(
; MASKED: = sdiv <4 x i32>
; MASKED: call void @llvm.masked.store.v4i32.p0(
; SCALAR-COUNT-4: {{^}}cond.store

; ModuleID = 'divide.c'
source_filename = "divide.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@__const.main.a = private unnamed_addr constant [7 x i32] [i32 10, i32 20, i32 30, i32 40, i32 50, i32 60, i32 70], align 16
@__const.main.b = private unnamed_addr constant [6 x i32] [i32 2, i32 0, i32 -3, i32 0, i32 0, i32 7], align 16
@.str = private unnamed_addr constant [22 x i8] c"%d %d %d %d %d %d %d\0A\00", align 1

; Function Attrs: noinline nounwind uwtable
define dso_local void @divide(ptr noalias noundef %0, ptr noalias noundef %1, i32 noundef %2) #0 {
  %4 = alloca ptr, align 8
  %5 = alloca ptr, align 8
  %6 = alloca i32, align 4
  %7 = alloca i32, align 4
  store ptr %0, ptr %4, align 8
  store ptr %1, ptr %5, align 8
  store i32 %2, ptr %6, align 4
  store i32 0, ptr %7, align 4
  br label %8

8:                                                ; preds = %32, %3
  %9 = load i32, ptr %7, align 4
  %10 = load i32, ptr %6, align 4
  %11 = icmp slt i32 %9, %10
  br i1 %11, label %12, label %35

12:                                               ; preds = %8
  %13 = load ptr, ptr %5, align 8
  %14 = load i32, ptr %7, align 4
  %15 = sext i32 %14 to i64
  %16 = getelementptr inbounds i32, ptr %13, i64 %15
  %17 = load i32, ptr %16, align 4
  %18 = icmp ne i32 %17, 0
  br i1 %18, label %19, label %31

19:                                               ; preds = %12
  %20 = load ptr, ptr %5, align 8
  %21 = load i32, ptr %7, align 4
  %22 = sext i32 %21 to i64
  %23 = getelementptr inbounds i32, ptr %20, i64 %22
  %24 = load i32, ptr %23, align 4
  %25 = load ptr, ptr %4, align 8
  %26 = load i32, ptr %7, align 4
  %27 = sext i32 %26 to i64
  %28 = getelementptr inbounds i32, ptr %25, i64 %27
  %29 = load i32, ptr %28, align 4
  %30 = sdiv i32 %29, %24
  store i32 %30, ptr %28, align 4
  br label %31

31:                                               ; preds = %19, %12
  br label %32

32:                                               ; preds = %31
  %33 = load i32, ptr %7, align 4
  %34 = add nsw i32 %33, 1
  store i32 %34, ptr %7, align 4
  br label %8, !llvm.loop !5

35:                                               ; preds = %8
  ret void
}

; Function Attrs: noinline nounwind uwtable
define dso_local i32 @main() #0 {
  %1 = alloca [7 x i32], align 16
  %2 = alloca [6 x i32], align 16
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %1, ptr align 16 @__const.main.a, i64 28, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %2, ptr align 16 @__const.main.b, i64 24, i1 false)
  %3 = getelementptr inbounds [7 x i32], ptr %1, i64 0, i64 0
  %4 = getelementptr inbounds [6 x i32], ptr %2, i64 0, i64 0
  call void @divide(ptr noundef %3, ptr noundef %4, i32 noundef 6)
  %5 = getelementptr inbounds [7 x i32], ptr %1, i64 0, i64 0
  %6 = load i32, ptr %5, align 16
  %7 = getelementptr inbounds [7 x i32], ptr %1, i64 0, i64 1
  %8 = load i32, ptr %7, align 4
  %9 = getelementptr inbounds [7 x i32], ptr %1, i64 0, i64 2
  %10 = load i32, ptr %9, align 8
  %11 = getelementptr inbounds [7 x i32], ptr %1, i64 0, i64 3
  %12 = load i32, ptr %11, align 4
  %13 = getelementptr inbounds [7 x i32], ptr %1, i64 0, i64 4
  %14 = load i32, ptr %13, align 16
  %15 = getelementptr inbounds [7 x i32], ptr %1, i64 0, i64 5
  %16 = load i32, ptr %15, align 4
  %17 = getelementptr inbounds [7 x i32], ptr %1, i64 0, i64 6
  %18 = load i32, ptr %17, align 8
  %19 = call i32 (ptr, ...) @printf(ptr noundef @.str, i32 noundef %6, i32 noundef %8, i32 noundef %10, i32 noundef %12, i32 noundef %14, i32 noundef %16, i32 noundef %18)
  ret i32 0
}

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #1

declare i32 @printf(ptr noundef, ...) #2

attributes #0 = { noinline nounwind uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.module.flags = !{!0, !1, !2, !3, !4}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{i32 7, !"frame-pointer", i32 2}
!5 = distinct !{!5, !6}
!6 = !{!"llvm.loop.mustprogress"}

; END.
; COM: # Lesson: Branch to mask to scalar
; COM: Tab: None
; COM:
; COM: Below the checks stands clang's `-O0` output for this loop, unedited, with a `main`
; COM: that prints `a`. The pointers are `restrict`, and `-Xclang -disable-O0-optnone` lets
; COM: passes work on it.
; COM:
; COM: ```
; COM: for (int i = 0; i < n; i++)
; COM:   if (b[i]) a[i] /= b[i];
; COM: ```
; COM:
; COM: Four passes take it to vectors, and on to code for a target without masks. After
; COM: each one, the program must still print the same line.
; COM:
; COM: ## The four passes
; COM:
; COM: - `expand-vp` turns VP calls into plain vector IR, with safe divisors and masked
; COM:   accesses.
; COM: - `mem2reg` turns stack slots into SSA values.
; COM: - `predicate<vf=4>` turns the `if` into a mask, and the loop into VP calls on four
; COM:   lanes. It needs a counter that is a phi.
; COM: - `scalarize-masked-mem-intrin` turns each masked access into a branch and a scalar
; COM:   access for each lane.
; COM:
; COM: `expand-vp` and `predicate` are irpad's own. The other two are LLVM's.
; COM:
; COM: ## Task
; COM:
; COM: RUN 2 to RUN 5 each work on the output of the one before, and only run `verify`.
; COM: Give each its pass, and follow the division through them in After.
; COM:
; COM: ## Hint
; COM:
; COM: Each pass needs something that another makes. The shell reads `<` and `>`, so write
; COM: `-passes='predicate<vf=4>'` with quotes.
; COM:
; COM: ## Solution
; COM:
; COM: The branch became a mask, and the mask became branches again, but only round the
; COM: loads and stores. The division stays one vector instruction.
; COM:
; COM: ```diff
; COM: -; RUN: opt -S -passes=verify %s -o %t.1 && irpad run %t.1 | FileCheck %s \
; COM: +; RUN: opt -S -passes=mem2reg %s -o %t.1 && irpad run %t.1 | FileCheck %s \
; COM:  ; RUN:   && FileCheck %s --check-prefix=SSA < %t.1
; COM: -; RUN: opt -S -passes=verify %t.1 -o %t.2 && irpad run %t.2 | FileCheck %s \
; COM: +; RUN: opt -S -passes='predicate<vf=4>' %t.1 -o %t.2 && irpad run %t.2 | FileCheck %s \
; COM:  ; RUN:   && FileCheck %s --check-prefix=VP < %t.2
; COM: -; RUN: opt -S -passes=verify %t.2 -o %t.3 && irpad run %t.3 | FileCheck %s \
; COM: +; RUN: opt -S -passes=expand-vp %t.2 -o %t.3 && irpad run %t.3 | FileCheck %s \
; COM:  ; RUN:   && FileCheck %s --check-prefix=MASKED < %t.3
; COM: -; RUN: opt -S -passes=verify %t.3 -o %t.4 && irpad run %t.4 | FileCheck %s \
; COM: +; RUN: opt -S -passes=scalarize-masked-mem-intrin %t.3 -o %t.4 && irpad run %t.4 | FileCheck %s \
; COM: ```
