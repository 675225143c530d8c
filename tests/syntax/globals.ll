; Variables, comdats, aliases and ifuncs with their options.
; RUN: opt -S < %s | FileCheck %s --strict-whitespace --match-full-lines

module asm "b\0Ac"
$fn = comdat largest
$"b c" = comdat any
$unused = comdat any
@v = global i32 0, comdat($"b c"), section "x", no_sanitize_address, code_model "large", align 4, !foo !{} #0
define void @fn() comdat align 16 gc "x" prefix i32 1 prologue i8 2 personality ptr null { ret void }
attributes #0 = { "a"="b" }
@a = alias i32, ptr @b
@b = global i32 0
@c = weak hidden thread_local unnamed_addr alias i8, getelementptr (i8, ptr @b, i32 1), partition "p"
@d = alias i8, ptr addrspace(1) addrspacecast (ptr @b to ptr addrspace(1))
@i = internal ifunc void (), ptr @r
define ptr @r() { ret ptr null }
@g = thread_local(initialexec) local_unnamed_addr addrspace(3) externally_initialized constant i8 0
@h = external dso_local global i8
@k = available_externally dllexport global i8 0
@j = dso_preemptable protected global i8 0

; CHECK:source_filename = "<stdin>"
; CHECK-EMPTY:
; CHECK-NEXT:module asm "b"
; CHECK-NEXT:module asm "c"
; CHECK-EMPTY:
; CHECK-NEXT:$fn = comdat largest
; CHECK-EMPTY:
; CHECK-NEXT:$"b c" = comdat any
; CHECK-EMPTY:
; CHECK-NEXT:@v = global i32 0, section "x", code_model "large", no_sanitize_address, comdat($"b c"), align 4, !foo !0 #0
; CHECK-NEXT:@b = global i32 0
; CHECK-NEXT:@g = thread_local(initialexec) local_unnamed_addr addrspace(3) externally_initialized constant i8 0
; CHECK-NEXT:@h = external dso_local global i8
; CHECK-NEXT:@k = available_externally dllexport global i8 0
; CHECK-NEXT:@j = protected global i8 0
; CHECK-EMPTY:
; CHECK-NEXT:@a = alias i32, ptr @b
; CHECK-NEXT:@c = weak hidden thread_local unnamed_addr alias i8, getelementptr (i8, ptr @b, i32 1), partition "p"
; CHECK-NEXT:@d = alias i8, addrspacecast (ptr @b to ptr addrspace(1))
; CHECK-EMPTY:
; CHECK-NEXT:@i = internal ifunc void (), ptr @r
; CHECK-EMPTY:
; CHECK-NEXT:define void @fn() comdat align 16 gc "x" prefix i32 1 prologue i8 2 personality ptr null {
; CHECK-NEXT:  ret void
; CHECK-NEXT:}
; CHECK-EMPTY:
; CHECK-NEXT:define ptr @r() {
; CHECK-NEXT:  ret ptr null
; CHECK-NEXT:}
; CHECK-EMPTY:
; CHECK-NEXT:attributes #0 = { "a"="b" }
; CHECK-EMPTY:
; CHECK-NEXT:!0 = !{}
