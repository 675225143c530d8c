; With a program address space, code always names its own.
; RUN: opt -S < %s | FileCheck %s --strict-whitespace --match-full-lines

target datalayout = "P1-A5-G2"
declare void @f()
declare void @g() addrspace(0)
@x = addrspace("G") global i8 0
define void @h() { call void @f() call addrspace(0) void @g() %a = alloca i8 call void @llvm.trap() call void asm "", ""() ret void }

; CHECK:source_filename = "<stdin>"
; CHECK-NEXT:target datalayout = "P1-A5-G2"
; CHECK-EMPTY:
; CHECK-NEXT:@x = addrspace(2) global i8 0
; CHECK-EMPTY:
; CHECK-NEXT:declare void @f() addrspace(1)
; CHECK-EMPTY:
; CHECK-NEXT:declare void @g() addrspace(0)
; CHECK-EMPTY:
; CHECK-NEXT:define void @h() addrspace(1) {
; CHECK-NEXT:  call addrspace(1) void @f()
; CHECK-NEXT:  call addrspace(0) void @g()
; CHECK-NEXT:  %a = alloca i8, align 1
; CHECK-NEXT:  call addrspace(1) void @llvm.trap()
; CHECK-NEXT:  call addrspace(0) void asm "", ""()
; CHECK-NEXT:  ret void
; CHECK-NEXT:}
; CHECK-EMPTY:
; CHECK-NEXT:; Function Attrs: cold noreturn nounwind memory(inaccessiblemem: write)
; CHECK-NEXT:declare void @llvm.trap() addrspace(1) #0
; CHECK-EMPTY:
; CHECK-NEXT:attributes #0 = { cold noreturn nounwind memory(inaccessiblemem: write) }
