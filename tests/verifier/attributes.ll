; Attributes of parameters, results and functions.
; RUN: not irpad opt -S < %s 2>&1 | FileCheck %s --implicit-check-not=error:

%opaque = type opaque

; CHECK: :[[#@LINE+1]]:[[#]]: error: Attribute 'captures(none)' applied to incompatible type!
declare void @type(i32 captures(none))
; CHECK: :[[#@LINE+1]]:[[#]]: error: Attribute 'range(i32 0, 2)' applied to incompatible type!
declare void @width(i8 range(i32 0, 2))
; CHECK: :[[#@LINE+1]]:[[#]]: error: Attributes 'zeroext and signext' are incompatible!
declare void @both(i8 signext zeroext)
; CHECK: :[[#@LINE+1]]:[[#]]: error: Attributes 'byval', 'inalloca', 'preallocated', 'inreg', 'nest', 'byref', and
declare void @ways(ptr byval(i8) inreg)
; CHECK: :[[#@LINE+1]]:[[#]]: error: Attribute 'byval' does not support unsized types!
declare void @unsized(ptr byval(%opaque))
; CHECK: :[[#@LINE+1]]:[[#]]: error: More than one parameter has attribute nest!
declare void @twice(ptr nest, ptr nest)
; CHECK: :[[#@LINE+1]]:[[#]]: error: Attribute 'sret' is not on first or second parameter!
declare void @third(i8, i8, ptr sret(i8))
; CHECK: :[[#@LINE+1]]:[[#]]: error: Incompatible argument and return types for 'returned' attribute
declare i8 @returns(ptr returned)
; CHECK: :[[#@LINE+1]]:[[#]]: error: immarg attribute only applies to intrinsics
declare void @immediate(i8 immarg)
; CHECK: :[[#@LINE+1]]:[[#]]: error: Attribute writable and memory without argmem: write are incompatible!
declare void @writes(ptr writable) memory(read)
; CHECK: :[[#@LINE+1]]:[[#]]: error: Attribute 'optnone' requires 'noinline'!
declare void @inlining() optnone
; CHECK: :[[#@LINE+1]]:[[#]]: error: 'allocsize' element size argument must refer to an integer parameter
declare void @size(ptr) allocsize(0)
; CHECK: :[[#@LINE+1]]:[[#]]: error: 'allockind("free")' doesn't allow uninitialized, zeroed, or aligned modifiers.
declare void @kind() allockind("free,zeroed")
; CHECK: :[[#@LINE+1]]:[[#]]: error: 'vscale_range' minimum must be power-of-two value
declare void @scale() vscale_range(3,4)
; CHECK: :[[#@LINE+1]]:[[#]]: error: invalid value for 'frame-pointer' attribute: some
declare void @frame() "frame-pointer"="some"
; CHECK: :[[#@LINE+1]]:[[#]]: error: target feature 'avx' must start with a '+' or '-'
declare void @features() "target-features"="+sse,avx"
; CHECK: :[[#@LINE+1]]:[[#]]: error: Attributes 'aarch64_new_za', 'aarch64_in_za', 'aarch64_out_za',
declare void @state() "aarch64_in_za" "aarch64_out_za"
; CHECK: :[[#@LINE+1]]:[[#]]: error: invalid name for a VFABI variant: _ZGV_LLVM_N2v_variant(wide)
declare void @variant(i32, i32) "vector-function-abi-variant"="_ZGV_LLVM_N2v_variant(wide)"
declare void @good_variant(i32, ptr) "vector-function-abi-variant"="_ZGVsMxvl4a8_good_variant"
