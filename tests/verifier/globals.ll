; Functions' headers, variables, aliases and ifuncs.
; RUN: not irpad opt -S < %s 2>&1 | FileCheck %s --implicit-check-not=error:

; CHECK: :[[#@LINE+1]]:[[#]]: error: Function returns a token but isn't an intrinsic
declare token @makes_token()
; CHECK: :[[#@LINE+1]]:[[#]]: error: Calling convention does not support varargs or perfect forwarding!
declare fastcc void @variadic(...)
; CHECK: :[[#@LINE+1]]:[[#]]: error: Calling convention disallows byval
declare amdgpu_kernel void @on_stack(ptr byval(i32))
; CHECK: :[[#@LINE+1]]:[[#]]: error: Function declaration shouldn't have a personality routine
declare void @stateless() personality ptr null
; CHECK: :[[#@LINE+1]]:[[#]]: error: llvm intrinsics cannot be defined!
define void @llvm.mine() { ret void }
; CHECK: :[[#@LINE+1]]:[[#]]: error: cannot use argument of naked function
define void @bare(ptr %p) naked { store i8 0, ptr %p  ret void }
define ptr @resolver() { entry: ret ptr null }
define i8 @not_a_resolver() { ret i8 0 }

; CHECK: :[[#@LINE+1]]:[[#]]: error: blockaddress may not be used with the entry block!
@entry_address = global ptr blockaddress(@resolver, %entry)
@declared = external global i8
@defined = global i8 0
; CHECK: :[[#@LINE+1]]:[[#]]: error: 'common' global must have a zero initializer!
@common = common global i8 1
; CHECK: :[[#@LINE+1]]:[[#]]: error: Global is marked as dllimport, but not external
@imported = dllimport global i8 0
; CHECK: :[[#@LINE+1]]:[[#]]: error: Globals cannot contain scalable types
@scalable = external global <vscale x 1 x i8>
; CHECK: :[[#@LINE+1]]:[[#]]: error: global values should not associate to themselves
@selfish = global i8 0, !associated !{ptr @selfish}
; CHECK: :[[#@LINE+1]]:[[#]]: error: invalid llvm.used member
@llvm.used = appending global [1 x ptr] [ptr inttoptr (i64 1 to ptr)]
; CHECK: :[[#@LINE+1]]:[[#]]: error: the third field of the element type is mandatory, specify ptr null to migrate
@llvm.global_ctors = appending global [0 x { i32, ptr }] zeroinitializer

; CHECK: :[[#@LINE+1]]:[[#]]: error: Alias must point to a definition
@to_declaration = alias i8, ptr @declared
; CHECK: :[[#@LINE+1]]:[[#]]: error: Aliases cannot form a cycle
@ping = alias i8, ptr @pong
; CHECK: :[[#@LINE+1]]:[[#]]: error: Aliases cannot form a cycle
@pong = alias i8, ptr @ping
@weak = weak alias i8, ptr @defined
; CHECK: :[[#@LINE+1]]:[[#]]: error: Alias cannot point to an interposable alias
@to_weak = alias i8, ptr @weak
@past_weak = alias i8, ptr getelementptr (i8, ptr @weak, i64 1)

@good = ifunc void (), ptr @resolver
; CHECK: :[[#@LINE+1]]:[[#]]: error: IFunc resolver must return a pointer
@bad = ifunc void (), ptr @not_a_resolver
