; RUN: split-file %s %t
; RUN: not irpad opt -S -passes=structurizecfg %t/switch.ll 2>&1 | FileCheck %s --check-prefix=SWITCH
; RUN: not irpad opt -S -passes=amdgpu-annotate-uniform %t/switch.ll 2>&1 | FileCheck %s --check-prefix=TARGET
; RUN: not irpad opt -S -mtriple=x86_64 --si-annotate-control-flow %t/switch.ll 2>&1 | FileCheck %s --check-prefix=TARGET
; RUN: not irpad opt -S -mtriple=amdgcn -passes=si-annotate-control-flow %t/returns.ll 2>&1 | FileCheck %s --check-prefix=NEST
; RUN: irpad opt -S -passes=structurizecfg %t/irreducible.ll 2>&1 | FileCheck %s --check-prefix=CYCLE
; RUN: irpad opt -S -passes=structurizecfg %t/exits.ll 2>&1 | FileCheck %s --check-prefix=EXITS

; SWITCH: switch.ll:2:3: error: structurizecfg takes only two-way branches, not 'switch'
; SWITCH: note: run lower-switch first
; TARGET: error: {{.*}} needs an AMDGPU target
; NEST: returns.ll:{{.*}} error: failed to annotate CFG
; CYCLE: irreducible.ll:4:1: warning: LLVM 22's structurizecfg may change what an irreducible cycle does
; EXITS: exits.ll:6:1: warning: LLVM 22's structurizecfg loses the edges back to this loop's header

;--- switch.ll
define void @f(i32 %n) {
  switch i32 %n, label %join [i32 0, label %zero]
zero:
  br label %join
join:
  ret void
}
;--- returns.ll
define void @f(i1 %c, i1 %d) {
  br i1 %c, label %inner, label %join
inner:
  br i1 %d, label %join, label %early
early:
  ret void
join:
  ret void
}
;--- irreducible.ll
define void @f(i1 %c, i1 %d, i1 %e) {
entry:
  br i1 %c, label %a, label %b
a:
  br i1 %d, label %b, label %exit
b:
  br i1 %e, label %a, label %exit
exit:
  ret void
}
;--- exits.ll
define void @f(i1 %c, i1 %d, i1 %e) {
entry:
  br label %outer
outer:
  br i1 %c, label %inner, label %exit
inner:
  br i1 %d, label %outer, label %latch
latch:
  br i1 %e, label %inner, label %exit
exit:
  ret void
}
