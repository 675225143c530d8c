; Defaults are filled in from the data layout.
; RUN: opt -S < %s | FileCheck %s --strict-whitespace --match-full-lines

define void @f(ptr %p) {
  %a = alloca i32, i64 1
  %b = alloca inalloca i32, i32 1, addrspace(1)
  %c = alloca swifterror ptr, align 8, !a !{}
  %d = cmpxchg weak volatile ptr %p, i32 0, i32 1 syncscope("") acq_rel acquire
  %e = atomicrmw volatile fadd ptr %p, <2 x half> zeroinitializer syncscope("singlethread") monotonic
  fence syncscope("a") seq_cst
  store atomic volatile i8 0, ptr %p release, align 1
  %s = shufflevector <2 x i32> undef, <2 x i32> poison, <3 x i32> <i32 1, i32 1, i32 1>
  %t = shufflevector <2 x i32> undef, <2 x i32> poison, <2 x i32> <i32 undef, i32 poison>
  %u = va_arg ptr %p, i32
  %"a b" = getelementptr nuw nusw i8, ptr %p
  %$x = fcmp reassoc nnan ninf nsz arcp contract afn true float 0.0, 0.0
  ret void
"x y":
  %ph = phi i32
  unreachable
}

; CHECK:source_filename = "<stdin>"
; CHECK-EMPTY:
; CHECK-NEXT:define void @f(ptr %p) {
; CHECK-NEXT:  %a = alloca i32, i64 1, align 4
; CHECK-NEXT:  %b = alloca inalloca i32, align 4, addrspace(1)
; CHECK-NEXT:  %c = alloca swifterror ptr, align 8, !a !0
; CHECK-NEXT:  %d = cmpxchg weak volatile ptr %p, i32 0, i32 1 acq_rel acquire, align 4
; CHECK-NEXT:  %e = atomicrmw volatile fadd ptr %p, <2 x half> zeroinitializer syncscope("singlethread") monotonic, align 4
; CHECK-NEXT:  fence syncscope("a") seq_cst
; CHECK-NEXT:  store atomic volatile i8 0, ptr %p release, align 1
; CHECK-NEXT:  %s = shufflevector <2 x i32> undef, <2 x i32> poison, <3 x i32> <i32 1, i32 1, i32 1>
; CHECK-NEXT:  %t = shufflevector <2 x i32> undef, <2 x i32> poison, <2 x i32> poison
; CHECK-NEXT:  %u = va_arg ptr %p, i32
; CHECK-NEXT:  %"a b" = getelementptr nusw nuw i8, ptr %p
; CHECK-NEXT:  %"$x" = fcmp fast true float 0.000000e+00, 0.000000e+00
; CHECK-NEXT:  ret void
; CHECK-EMPTY:
; CHECK-NEXT:"x y":                                            ; No predecessors!
; CHECK-NEXT:  %ph = phi i32 
; CHECK-NEXT:  unreachable
; CHECK-NEXT:}
; CHECK-EMPTY:
; CHECK-NEXT:!0 = !{}
