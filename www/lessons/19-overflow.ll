; RUN: split-file %s %t
; RUN: opt -S -passes=expand-overflow < %t/example.ll | FileCheck %s --check-prefix=PLAIN
; RUN: opt -S < %t/mine.ll | FileCheck %s --check-prefix=PLAIN
; RUN: irpad validate %t/spec.ll %t/mine.ll | FileCheck %s

; PLAIN-NOT: {{call |[sz]ext }}
; CHECK: no counterexample

;--- mine.ll
define i1 @overflows(i64 noundef %a, i64 noundef %b) {
  %sum = add nsw i64 %a, %b
  %flag = icmp slt i64 %sum, %a
  ret i1 %flag
}

;--- spec.ll
define i1 @overflows(i64 noundef %a, i64 noundef %b) {
  %pair = call { i64, i1 } @llvm.sadd.with.overflow.i64(i64 %a, i64 %b)
  %r = extractvalue { i64, i1 } %pair, 1
  ret i1 %r
}

;--- example.ll
define i1 @wraps(i64 noundef %a, i64 noundef %b) {
  %pair = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %a, i64 %b)
  %r = extractvalue { i64, i1 } %pair, 1
  ret i1 %r
}

; END.
; COM: # Lesson: SPIR-V: overflow by hand
; COM: Tab: Lanes
; COM:
; COM: `llvm.sadd.with.overflow` and its five relatives give a wrapped result and a bit that
; COM: says whether it overflowed. They come from checked arithmetic, such as C's
; COM: `__builtin_add_overflow`.
; COM:
; COM: Core SPIR-V has no instruction that reports a signed sum's overflow, and no
; COM: integer wider than 64 bits to do the sum in. So the bit has to be worked out from
; COM: the wrapped result.
; COM:
; COM: ## The unsigned case
; COM:
; COM: Select RUN 2 to see irpad's `expand-overflow` at work. Adding an unsigned number
; COM: cannot make a value smaller, so a sum that is less than `%a` has wrapped.
; COM:
; COM: ## Task
; COM:
; COM: `mine.ll` tries the same for a signed sum, and has two mistakes. Mend it, with no call
; COM: and no wider type.
; COM:
; COM: ## Hint
; COM:
; COM: What does `nsw` give in just the case that you want to detect? And for which `%b`
; COM: *should* the sum be less than `%a`?
; COM:
; COM: ## Solution
; COM:
; COM: With `nsw`, an overflow is poison, so it cannot be tested afterwards. Without it, the
; COM: sum has overflowed if it moved the other way than the sign of `%b` says.
; COM:
; COM: ```diff
; COM: -  %sum = add nsw i64 %a, %b
; COM: -  %flag = icmp slt i64 %sum, %a
; COM: +  %sum = add i64 %a, %b
; COM: +  %fell = icmp slt i64 %sum, %a
; COM: +  %negative = icmp slt i64 %b, 0
; COM: +  %flag = xor i1 %fell, %negative
; COM: ```
