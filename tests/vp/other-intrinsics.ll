; Where LLVM's pass would lower more than VP calls, irpad refuses, and says where.
; DEFINE: %{lower} = not irpad opt -S -passes=pre-isel-intrinsic-lowering %s
; DEFINE: %{check} = FileCheck %s --implicit-check-not=warning: --implicit-check-not=define
; RUN: %{lower} 2>&1 | %{check}
; RUN: %{lower} -mtriple=amdgcn 2>&1 | %{check} --check-prefixes=CHECK,GPU

define i1 @f(ptr %p, i64 %n) {
  ; CHECK: :[[@LINE+1]]:3: warning: LLVM's pass would also lower llvm.is.constant
  %known = call i1 @llvm.is.constant(i64 %n)
  call void @llvm.memset(ptr %p, i8 0, i64 1024, i1 false)
  ; GPU: :[[@LINE+1]]:3: warning: LLVM's pass would also lower llvm.memset
  call void @llvm.memset(ptr %p, i8 0, i64 1025, i1 false)
  ret i1 %known
}
; CHECK: opt: lowering llvm.is.constant is not available in irpad
