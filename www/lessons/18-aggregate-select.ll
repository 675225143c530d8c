; RUN: split-file %s %t
; RUN: opt -S -passes=split-aggregate-select < %t/example.ll | FileCheck %s --check-prefix=PLAIN
; RUN: opt -S < %t/mine.ll | FileCheck %s --check-prefix=PLAIN
; RUN: irpad validate %t/spec.ll %t/mine.ll | FileCheck %s

; PLAIN-NOT: select i1 {{[^,]*, [[{%]}}
; CHECK: no counterexample

;--- mine.ll
define { i32, [2 x i8] } @or_default(i1 noundef %c, { i32, [2 x i8] } %x) {
  %id = extractvalue { i32, [2 x i8] } %x, 0
  %id.new = select i1 %c, i32 %id, i32 -1
  %half = insertvalue { i32, [2 x i8] } poison, i32 %id.new, 0
  %tag = extractvalue { i32, [2 x i8] } %x, 1
  %tag.new = select i1 %c, [2 x i8] %tag, [2 x i8] [i8 3, i8 4]
  %whole = insertvalue { i32, [2 x i8] } %half, [2 x i8] %tag.new, 1
  ret { i32, [2 x i8] } %whole
}

;--- spec.ll
define { i32, [2 x i8] } @or_default(i1 noundef %c, { i32, [2 x i8] } %x) {
  %r = select i1 %c, { i32, [2 x i8] } %x, { i32, [2 x i8] } { i32 -1, [2 x i8] [i8 3, i8 4] }
  ret { i32, [2 x i8] } %r
}

;--- example.ll
define { i32, float } @choose(i1 noundef %c, { i32, float } %x, { i32, float } %y) {
  %r = select i1 %c, { i32, float } %x, { i32, float } %y
  ret { i32, float } %r
}

; END.
; COM: # Lesson: SPIR-V: selecting a struct
; COM: Tab: None
; COM:
; COM: SPIR-V is the IR that Vulkan and OpenCL drivers read. Before version 1.4, its
; COM: `OpSelect` takes only scalars, vectors and pointers. LLVM's `select` also takes
; COM: *aggregates*: structs and arrays.
; COM:
; COM: A *lowering* rewrites what the target lacks in terms of what it has, and must keep
; COM: the meaning.
; COM:
; COM: ## Member by member
; COM:
; COM: Select RUN 2 to see irpad's `split-aggregate-select` at work. It takes each member
; COM: out with `extractvalue`, selects it, and puts it into the result with `insertvalue`.
; COM:
; COM: Both instructions take a path of indices, so `%x, 1, 0` is element 0 of member 1.
; COM:
; COM: ## Task
; COM:
; COM: `mine.ll` splits the struct of `spec.ll`, but one member is itself an aggregate.
; COM: Finish the lowering by hand, so that only scalars are selected.
; COM:
; COM: ## Hint
; COM:
; COM: The array needs two selects. A constant needs no `extractvalue`: its elements are
; COM: `i8 3` and `i8 4`.
; COM:
; COM: ## Solution
; COM:
; COM: The lowering goes down to the leaves of the type, with one `select` for each.
; COM:
; COM: ```diff
; COM: -  %tag = extractvalue { i32, [2 x i8] } %x, 1
; COM: -  %tag.new = select i1 %c, [2 x i8] %tag, [2 x i8] [i8 3, i8 4]
; COM: -  %whole = insertvalue { i32, [2 x i8] } %half, [2 x i8] %tag.new, 1
; COM: +  %a = extractvalue { i32, [2 x i8] } %x, 1, 0
; COM: +  %a.new = select i1 %c, i8 %a, i8 3
; COM: +  %most = insertvalue { i32, [2 x i8] } %half, i8 %a.new, 1, 0
; COM: +  %b = extractvalue { i32, [2 x i8] } %x, 1, 1
; COM: +  %b.new = select i1 %c, i8 %b, i8 4
; COM: +  %whole = insertvalue { i32, [2 x i8] } %most, i8 %b.new, 1, 1
; COM: ```
