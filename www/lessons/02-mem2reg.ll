; RUN: opt -S -passes=mem2reg < %s | FileCheck %s
; RUN: irpad run --function distance %s 3 10 | FileCheck %s --check-prefix=SEVEN
; RUN: irpad run --function distance %s 10 4 | FileCheck %s --check-prefix=SIX

; CHECK-LABEL: define i32 @distance(
; CHECK-NOT: alloca
; CHECK: = phi i32
; SEVEN: {{^}}7{{$}}
; SIX: {{^}}6{{$}}

define i32 @distance(i32 %a, i32 %b) {
entry:
  %a.slot = alloca i32, align 4
  %d = alloca i32, align 4
  store i32 %a, ptr %a.slot, align 4
  %first = load i32, ptr %a.slot, align 4
  %difference = sub i32 %first, %b
  store i32 %difference, ptr %d, align 4
  %negative = icmp slt i32 %difference, 0
  br i1 %negative, label %flip, label %done

flip:
  call void @negate(ptr %d)
  br label %done

done:
  %result = load i32, ptr %d, align 4
  ret i32 %result
}

define void @negate(ptr %p) {
  %old = load i32, ptr %p, align 4
  %new = sub i32 0, %old
  store i32 %new, ptr %p, align 4
  ret void
}

; END.
; COM: # Lesson: From stack slots to SSA
; COM: Tab: None
; COM:
; COM: A front end need not place phis. Clang gives each variable a stack slot with
; COM: `alloca`, and turns each use into a `load` and each assignment into a `store`.
; COM: Memory is not in SSA form, so a slot may be stored to many times.
; COM:
; COM: The pass `mem2reg` then *promotes* slots. Each load becomes the value that was
; COM: stored last, with a phi where different stores can reach it.
; COM:
; COM: ## A slot that stays
; COM:
; COM: ```
; COM: int d = a - b;
; COM: if (d < 0) negate(&d);
; COM: return d;
; COM: ```
; COM:
; COM: In After, `%a.slot` is gone and `%d` is still there. `mem2reg` must see every
; COM: access to a slot, and it does not look into a call that is given the address.
; COM:
; COM: ## Task
; COM:
; COM: Change `@distance` so that `mem2reg` promotes `%d` too, with the same results.
; COM: Let the pass place the phi, and see where it goes.
; COM:
; COM: ## Hint
; COM:
; COM: Do in the block `flip` what `@negate` does, so that only loads and stores use
; COM: `%d`.
; COM:
; COM: ## Solution
; COM:
; COM: Two stores now reach the load in `done`, so the phi goes there. Inlining has the
; COM: same effect, which is one reason why LLVM promotes slots again after it.
; COM:
; COM: ```diff
; COM: -  call void @negate(ptr %d)
; COM: +  %before = load i32, ptr %d, align 4
; COM: +  %after = sub i32 0, %before
; COM: +  store i32 %after, ptr %d, align 4
; COM: ```
