; Each pair follows the start of its verdict.

@g = global i32 0
@text = constant [4 x i8] c"abc\00"
declare void @use(i32)
declare void @peek(ptr)
declare i32 @next()
declare ptr @malloc(i64)
declare i64 @strlen(ptr)

; => proved, for all inputs
define i32 @src_halved(i32 %a) {
  %h = udiv i32 %a, 2
  %r = mul i32 %h, 2
  ret i32 %r
}
define i32 @tgt_halved(i32 %a) {
  %r = and i32 %a, -2
  ret i32 %r
}

; => counterexample: After returns false, and Before true
define i1 @src_needle(i32 %a) {
  %m = mul i32 %a, 77777
  %r = icmp eq i32 %m, 123456789
  ret i1 %r
}
define i1 @tgt_needle(i32 %a) {
  ret i1 false
}

; => proved, for all inputs
define i32 @src_assumed(i32 %a) {
  %c = icmp sge i32 %a, 0
  call void @llvm.assume(i1 %c)
  %r = sdiv i32 %a, 4
  ret i32 %r
}
define i32 @tgt_assumed(i32 %a) {
  %r = ashr i32 %a, 2
  ret i32 %r
}

; => counterexample
define i32 @src_undef_twice(i32 %a) {
  %r = shl i32 %a, 1
  ret i32 %r
}
define i32 @tgt_undef_twice(i32 %a) {
  %r = add i32 %a, %a
  ret i32 %r
}

; => no proof
define i32 @src_undef_loaded(ptr %p) {
  %a = load i32, ptr %p
  %r = shl i32 %a, 1
  ret i32 %r
}
define i32 @tgt_undef_loaded(ptr %p) {
  %a = load i32, ptr %p
  %r = add i32 %a, %a
  ret i32 %r
}

; => proved, for all inputs
define i32 @src_defined_twice(i32 noundef %a) {
  %r = shl i32 %a, 1
  ret i32 %r
}
define i32 @tgt_defined_twice(i32 noundef %a) {
  %r = add i32 %a, %a
  ret i32 %r
}

; => counterexample
define i32 @src_thawed() {
  %r = freeze i32 undef
  ret i32 %r
}
define i32 @tgt_thawed() {
  ret i32 undef
}

; => proved, for all inputs
define i32 @src_frozen_early(i32 %a) {
  %s = add i32 %a, 5
  %r = freeze i32 %s
  ret i32 %r
}
define i32 @tgt_frozen_early(i32 %a) {
  %f = freeze i32 %a
  %r = add i32 %f, 5
  ret i32 %r
}

; => proved, for all inputs
define half @src_nan_kept(half %a) {
  %r = fadd half %a, -0.0
  ret half %r
}
define half @tgt_nan_kept(half %a) {
  ret half %a
}

; => counterexample
define half @src_nan_changed(half %a) {
  ret half %a
}
define half @tgt_nan_changed(half %a) {
  %r = fadd half %a, -0.0
  ret half %r
}

; => proved, for all inputs
define half @src_any_zero(half %a) {
  %r = fadd nsz half %a, 0.0
  ret half %r
}
define half @tgt_any_zero(half %a) {
  ret half %a
}

; => no proof
define half @src_flag_gained(half noundef %a) {
  %r = fadd half %a, 1.0
  ret half %r
}
define half @tgt_flag_gained(half noundef %a) {
  %r = fadd reassoc half %a, 1.0
  ret half %r
}

; => counterexample
define i32 @src_aliased(ptr %p) {
  store i32 1, ptr @g
  store i32 2, ptr %p
  %r = load i32, ptr @g
  ret i32 %r
}
define i32 @tgt_aliased(ptr %p) {
  store i32 1, ptr @g
  store i32 2, ptr %p
  ret i32 1
}

; => proved, for all inputs
define i8 @src_apart(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_apart(ptr noalias %p, ptr %q) {
  store i8 2, ptr %q
  store i8 1, ptr %p
  ret i8 1
}

; => no proof
define i1 @src_only_read(ptr noalias %p, ptr %q) {
  %r = icmp eq ptr %p, %q
  ret i1 %r
}
define i1 @tgt_only_read(ptr noalias %p, ptr %q) {
  ret i1 false
}

; => counterexample
define void @src_store_added(ptr %p) {
  ret void
}
define void @tgt_store_added(ptr %p) {
  store i8 0, ptr %p
  ret void
}

; => no proof
define void @src_provenance_lost(ptr %p, ptr %q) {
  call void @llvm.memcpy(ptr %p, ptr %q, i64 1, i1 false)
  ret void
}
define void @tgt_provenance_lost(ptr %p, ptr %q) {
  %b = load i8, ptr %q
  store i8 %b, ptr %p
  ret void
}

; => proved, for all inputs
define i32 @src_promoted(i32 %a) {
  %p = alloca i32
  store i32 %a, ptr %p
  call void @use(i32 1)
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt_promoted(i32 %a) {
  call void @use(i32 1)
  ret i32 %a
}

; => no proof
define i32 @src_escaped(i32 %a) {
  %p = alloca i32
  store i32 %a, ptr %p
  call void @peek(ptr %p)
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt_escaped(i32 %a) {
  %p = alloca i32
  store i32 %a, ptr %p
  call void @peek(ptr %p)
  ret i32 %a
}

; => counterexample: at the call of @use
define void @src_seen_by_call() {
  store i32 7, ptr @g
  call void @use(i32 0)
  store i32 0, ptr @g
  ret void
}
define void @tgt_seen_by_call() {
  call void @use(i32 0)
  store i32 0, ptr @g
  ret void
}

; => counterexample: After has undefined behaviour
define i32 @src_hoisted(i32 %a) {
  call void @use(i32 0)
  %r = udiv i32 1, %a
  ret i32 %r
}
define i32 @tgt_hoisted(i32 %a) {
  %r = udiv i32 1, %a
  call void @use(i32 0)
  ret i32 %r
}

; => counterexample
define i32 @src_results() {
  %a = call i32 @next()
  %b = call i32 @next()
  ret i32 %a
}
define i32 @tgt_results() {
  %a = call i32 @next()
  %b = call i32 @next()
  ret i32 %b
}

; => no proof
define void @src_never_unwinds() {
  call void @use(i32 0)
  ret void
}
define void @tgt_never_unwinds() nounwind {
  call void @use(i32 0)
  ret void
}

; => proved, for all inputs
define ptr @src_allocated(i32 %a) {
  %p = call ptr @malloc(i64 4)
  store i32 0, ptr %p
  store i32 %a, ptr %p
  ret ptr %p
}
define ptr @tgt_allocated(i32 %a) {
  %p = call ptr @malloc(i64 4)
  store i32 %a, ptr %p
  ret ptr %p
}

; => no proof
define void @src_unchecked() {
  ret void
}
define void @tgt_unchecked() {
  %p = call ptr @malloc(i64 1)
  store i8 0, ptr %p
  ret void
}

; => proved, for all inputs
define i64 @src_length(i1 %c) {
  %i = zext i1 %c to i64
  %p = getelementptr i8, ptr @text, i64 %i
  %r = call i64 @strlen(ptr %p)
  ret i64 %r
}
define i64 @tgt_length(i1 %c) {
  %r = select i1 %c, i64 2, i64 3
  ret i64 %r
}

; => proved, for all inputs
define i8 @src_counted() {
entry:
  br label %again
again:
  %i = phi i8 [ 0, %entry ], [ %j, %again ]
  %j = add i8 %i, 1
  %more = icmp ult i8 %i, 100
  br i1 %more, label %again, label %exit
exit:
  ret i8 %i
}
define i8 @tgt_counted() {
  ret i8 100
}

; => no proof: it holds as far as loops
define i8 @src_unbounded(i8 %n) {
entry:
  br label %again
again:
  %i = phi i8 [ 0, %entry ], [ %j, %again ]
  %j = add i8 %i, 1
  %more = icmp ult i8 %i, %n
  br i1 %more, label %again, label %exit
exit:
  ret i8 %i
}
define i8 @tgt_unbounded(i8 %n) {
  ret i8 %n
}

; => no proof: it holds as far as loops
define i8 @src_late_fault(i8 %n) {
entry:
  br label %again
again:
  %i = phi i8 [ 0, %entry ], [ %j, %again ]
  %j = add i8 %i, 1
  %more = icmp ult i8 %i, %n
  br i1 %more, label %again, label %exit
exit:
  ret i8 %i
}
define i8 @tgt_late_fault(i8 %n) {
  %r = and i8 %n, 127
  ret i8 %r
}

; => proved, for all inputs at vscale 2 and 4
define i32 @src_scalable() vscale_range(2, 4) {
  %v = call i32 @llvm.vscale()
  %r = and i32 %v, 1
  ret i32 %r
}
define i32 @tgt_scalable() vscale_range(2, 4) {
  ret i32 0
}

; => counterexample
define i32 @src_wide_vectors() {
  %v = call i32 @llvm.vscale()
  %r = lshr i32 %v, 4
  ret i32 %r
}
define i32 @tgt_wide_vectors() {
  ret i32 0
}

; => counterexample: After returns 3
define i32 @src_lanes_read(ptr dereferenceable(4) %p) {
  %both = call { <4 x i8>, i32 } @llvm.vp.load.ff(ptr align 1 %p, <4 x i1> splat (i1 true), i32 2)
  %r = extractvalue { <4 x i8>, i32 } %both, 1
  ret i32 %r
}
define i32 @tgt_lanes_read(ptr dereferenceable(4) %p) {
  ret i32 3
}

; => proved, for all inputs
define i64 @src_misaligned(ptr %p) {
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 8, i64 3) ]
  %address = ptrtoint ptr %p to i64
  %r = and i64 %address, 7
  ret i64 %r
}
define i64 @tgt_misaligned(ptr %p) {
  ret i64 3
}

declare i32 @look() memory(read) nounwind willreturn
declare i32 @spin() memory(read) nounwind
declare i32 @strcmp(ptr, ptr)

; => proved, for all inputs
define i32 @src_idle(ptr %p) {
  %unused = call i32 @look()
  %r = call i32 @strcmp(ptr %p, ptr %p)
  ret i32 %r
}
define i32 @tgt_idle(ptr %p) {
  ret i32 0
}

; => no proof
define void @src_endless() {
  %unused = call i32 @spin()
  ret void
}
define void @tgt_endless() {
  ret void
}

; => counterexample: After calls @use(undef)
define void @src_thawed_argument() {
  %a = freeze i32 undef
  call void @use(i32 %a)
  ret void
}
define void @tgt_thawed_argument() {
  call void @use(i32 undef)
  ret void
}
