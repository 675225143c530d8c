; Aliases vanish, unused structs go, and those without a name come first.
; RUN: opt -S < %s | FileCheck %s --strict-whitespace --match-full-lines

%Unused = type { i8 }
%Opaque = type opaque
%"a b" = type { %Opaque }
%A = type i32
%B = type [2 x %A]
%0 = type { %B, %1 }
%1 = type <{}>
@g = global %0 zeroinitializer
@h = external global %"a b"

; CHECK:source_filename = "<stdin>"
; CHECK-EMPTY:
; CHECK-NEXT:%0 = type { [2 x i32], %1 }
; CHECK-NEXT:%1 = type <{}>
; CHECK-NEXT:%"a b" = type { %Opaque }
; CHECK-NEXT:%Opaque = type opaque
; CHECK-EMPTY:
; CHECK-NEXT:@g = global %0 zeroinitializer
; CHECK-NEXT:@h = external global %"a b"
