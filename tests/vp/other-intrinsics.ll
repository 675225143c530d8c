; Where LLVM's pass would lower more than VP calls, irpad says so.
; RUN: opt -disable-output -passes=pre-isel-intrinsic-lowering %s 2>&1 | FileCheck %s --implicit-check-not=warning:
; RUN: opt -disable-output -passes=pre-isel-intrinsic-lowering -mtriple=amdgcn %s 2>&1 \
; RUN:   | FileCheck %s --check-prefixes=CHECK,GPU --implicit-check-not=warning:

define i1 @f(ptr %p, i64 %n) {
  ; CHECK: :[[@LINE+1]]:3: warning: LLVM's pass would also lower llvm.is.constant
  %known = call i1 @llvm.is.constant(i64 %n)
  call void @llvm.memset(ptr %p, i8 0, i64 1024, i1 false)
  ; GPU: :[[@LINE+1]]:3: warning: LLVM's pass would also lower llvm.memset
  call void @llvm.memset(ptr %p, i8 0, i64 1025, i1 false)
  ret i1 %known
}
