; RUN: split-file %s %t
; RUN: irpad validate %t/spec.ll %t/mine.ll | FileCheck %s
; RUN: opt -S < %t/mine.ll | FileCheck %s --check-prefix=PLAIN

; CHECK: no counterexample
; PLAIN-NOT: @llvm.vp.

;--- mine.ll
define void @copy(ptr %to, ptr %from, <4 x i1> %mask) {
  %v = load <4 x i32>, ptr %from, align 4
  %old = load <4 x i32>, ptr %to, align 4
  %new = select <4 x i1> %mask, <4 x i32> %v, <4 x i32> %old
  store <4 x i32> %new, ptr %to, align 4
  ret void
}

;--- spec.ll
define void @copy(ptr %to, ptr %from, <4 x i1> %mask) {
  %v = call <4 x i32> @llvm.vp.load.v4i32.p0(ptr align 4 %from, <4 x i1> %mask, i32 4)
  call void @llvm.vp.store.v4i32.p0(<4 x i32> %v, ptr align 4 %to, <4 x i1> %mask, i32 4)
  ret void
}

; END.
; COM: # Lesson: Loads and stores
; COM: Tab: Lanes
; COM:
; COM: A disabled lane of `vp.load` or `vp.store` does not touch memory. Its address may
; COM: lie past the end of an array, on a page that is not mapped, or in data that
; COM: another thread is writing.
; COM:
; COM: So `mine.ll` is wrong, though it leaves the right values behind: it reads all
; COM: lanes, and writes the old values back.
; COM:
; COM: ## Masked accesses
; COM:
; COM: A `select` cannot keep a plain `load` or `store` away from a lane. LLVM has
; COM: intrinsics for that, with a mask and no EVL:
; COM:
; COM: ```
; COM: call <4 x i32> @llvm.masked.load(ptr align 4 %p, <4 x i1> %m, <4 x i32> %otherwise)
; COM: call void @llvm.masked.store(<4 x i32> %v, ptr align 4 %p, <4 x i1> %m)
; COM: ```
; COM:
; COM: On a target that lacks them, each lane becomes a branch and a scalar access.
; COM:
; COM: ## Task
; COM:
; COM: Read the counterexample in After, and note the sizes of its buffers. Then make
; COM: `mine.ll` touch only the memory that `spec.ll` does, without a VP call.
; COM:
; COM: ## Hint
; COM:
; COM: Both accesses need the mask. The disabled lanes of the load are never stored, so
; COM: they may be `poison`.
; COM:
; COM: ## Solution
; COM:
; COM: The `align 4` matters too. It promises only what `spec.ll` promises, and not the
; COM: alignment of a whole vector.
; COM:
; COM: ```diff
; COM: -  %v = load <4 x i32>, ptr %from, align 4
; COM: -  %old = load <4 x i32>, ptr %to, align 4
; COM: -  %new = select <4 x i1> %mask, <4 x i32> %v, <4 x i32> %old
; COM: -  store <4 x i32> %new, ptr %to, align 4
; COM: +  %v = call <4 x i32> @llvm.masked.load(ptr align 4 %from, <4 x i1> %mask, <4 x i32> poison)
; COM: +  call void @llvm.masked.store(<4 x i32> %v, ptr align 4 %to, <4 x i1> %mask)
; COM: ```
