; RUN: opt -S -passes=structurizecfg,amdgpu-annotate-uniform,si-annotate-control-flow < %s | FileCheck %s
; RUN: opt -disable-output -passes='print<uniformity>' < %s 2>&1 | FileCheck %s --check-prefix=WHY

; CHECK-NOT: @llvm.amdgcn.if
; CHECK: br i1 %in.first, {{.*}} !amdgpu.uniform
; CHECK: @llvm.amdgcn.if.i64(i1 %odd)
; WHY: @llvm.amdgcn.readfirstlane.i32(i32 %{{id|wave}}
; WHY: {{^ +}}%in.first = icmp eq i32 %{{.*}}, 0
; WHY: DIVERGENT: %odd =

target triple = "amdgcn-amd-amdhsa"

; The odd threads of the first wave store their numbers.
define amdgpu_kernel void @mark(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %wave = lshr i32 %id, 6
  %in.first = icmp eq i32 %wave, 0
  br i1 %in.first, label %first, label %done

first:
  %odd = trunc i32 %id to i1
  br i1 %odd, label %write, label %done

write:
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %id, ptr addrspace(1) %at, align 4
  br label %done

done:
  ret void
}

; END.
; COM: # Lesson: A divergent branch
; COM: Tab: Graph
; COM:
; COM: A GPU runs threads in *waves*, here of 64, that share one program counter. Each
; COM: thread is a lane. A value is *uniform* if all threads of a wave agree on it, and
; COM: otherwise *divergent*.
; COM:
; COM: A uniform branch is a plain jump. At a divergent one, the wave runs both sides in
; COM: turn, under a mask of the threads that chose each. In After, `llvm.amdgcn.if`
; COM: switches threads off, and `llvm.amdgcn.end.cf` switches them on again.
; COM:
; COM: ## The analysis plays safe
; COM:
; COM: The thread's number is divergent, and the analysis takes whatever is computed from
; COM: it to be divergent too. RUN 2 prints its findings.
; COM:
; COM: In a one-dimensional work-group, `%wave` is really the same in all 64 threads. You
; COM: can say so: `@llvm.amdgcn.readfirstlane.i32` gives all threads the value that the
; COM: first active one has, so its result is uniform. On a value that does differ, it
; COM: changes what the program means.
; COM:
; COM: ## Task
; COM:
; COM: Both branches get a mask now, and only one needs it. Make the other uniform, with
; COM: no change to what the kernel stores.
; COM:
; COM: ## Hint
; COM:
; COM: Pass `%wave` through `readfirstlane` before the comparison. `%odd` must still come
; COM: from each thread's own number.
; COM:
; COM: ## Solution
; COM:
; COM: The other waves now jump past the body, and no mask is saved or restored for that.
; COM:
; COM: ```diff
; COM: -  %in.first = icmp eq i32 %wave, 0
; COM: +  %same = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %wave)
; COM: +  %in.first = icmp eq i32 %same, 0
; COM: ```
