; @main gets the words after the file, and reads standard input.
; RUN: echo "20 22 end" | not irpad run %s hello | FileCheck %s
; CHECK: hello 42
@in = constant [3 x i8] c"%d\00"
@out = constant [7 x i8] c"%s %d\0A\00"

define i32 @main(i32 %argc, ptr %argv) {
entry:
  %slot = alloca i32
  br label %read
read:
  %sum = phi i32 [ 0, %entry ], [ %more, %add ]
  %count = call i32 (ptr, ...) @scanf(ptr @in, ptr %slot)
  %got = icmp eq i32 %count, 1
  br i1 %got, label %add, label %done
add:
  %number = load i32, ptr %slot
  %more = add i32 %sum, %number
  br label %read
done:
  %second = getelementptr ptr, ptr %argv, i64 1
  %word = load ptr, ptr %second
  call i32 (ptr, ...) @printf(ptr @out, ptr %word, i32 %sum)
  ret i32 %argc
}

declare i32 @scanf(ptr, ...)
declare i32 @printf(ptr, ...)
