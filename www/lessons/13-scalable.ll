; RUN: irpad run --vscale 1 --function total %s | FileCheck %s --check-prefix=ONE
; RUN: irpad run --vscale 2 --function total %s | FileCheck %s --check-prefix=TWO
; RUN: irpad run --vscale 16 --function total %s | FileCheck %s --check-prefix=SIXTEEN
; RUN: opt -S < %s | FileCheck %s

; ONE: {{^}}6{{$}}
; TWO: {{^}}28{{$}}
; SIXTEEN: {{^}}2016{{$}}
; CHECK: call i32 @llvm.vp.reduce.add.nxv4i32(

; 0 + 1 + 2 + ..., over all lanes.
define i32 @total() {
  %indices = call <vscale x 4 x i32> @llvm.stepvector.nxv4i32()
  %sum = call i32 @llvm.vp.reduce.add.nxv4i32(i32 0, <vscale x 4 x i32> %indices, <vscale x 4 x i1> splat (i1 true), i32 4)
  ret i32 %sum
}

; END.
; COM: # Lesson: Scalable vectors
; COM: Tab: Lanes
; COM:
; COM: With Arm's SVE and RISC-V's vector extension, the processor decides how long a
; COM: register is, and one binary runs on all of them.
; COM:
; COM: `<vscale x 4 x i32>` has 4 × *vscale* lanes. *vscale* is a positive integer that
; COM: stays the same while the program runs, and that the compiler does not know.
; COM:
; COM: ## No list of lanes
; COM:
; COM: Such a vector cannot be written out lane by lane. Instead:
; COM:
; COM: - `splat (i32 7)` has one value in all lanes;
; COM: - `@llvm.stepvector` gives 0, 1, 2 and so on;
; COM: - `@llvm.vscale.i32()` gives *vscale* itself.
; COM:
; COM: Change `vscale` in Lanes and watch the vector grow.
; COM:
; COM: ## Task
; COM:
; COM: `@total` should add up all lanes, but it is right only when *vscale* is 1. Give its
; COM: VP call the EVL that is right on every processor.
; COM:
; COM: ## Hint
; COM:
; COM: A large constant will not do, as an EVL above the number of lanes is undefined
; COM: behaviour. Compute that number.
; COM:
; COM: ## Solution
; COM:
; COM: The expander knows this pattern, and makes no mask for such an EVL.
; COM:
; COM: ```diff
; COM: -  %sum = call i32 @llvm.vp.reduce.add.nxv4i32(i32 0, <vscale x 4 x i32> %indices, <vscale x 4 x i1> splat (i1 true), i32 4)
; COM: +  %vscale = call i32 @llvm.vscale.i32()
; COM: +  %lanes = mul i32 %vscale, 4
; COM: +  %sum = call i32 @llvm.vp.reduce.add.nxv4i32(i32 0, <vscale x 4 x i32> %indices, <vscale x 4 x i1> splat (i1 true), i32 %lanes)
; COM: ```
