; The passes of one function adaptor take turns on each function. At the module's level, each pass has its own.
; DEFINE: %{print} = opt -disable-output < %s 2>&1
; RUN: %{print} -passes='print<loops>,print<cycles>' | FileCheck %s --check-prefix=TURNS
; RUN: %{print} -passes='verify,function(print<loops>,function(print<cycles>))' | FileCheck %s --check-prefix=TURNS
; RUN: %{print} -passes='verify,print<loops>,print<cycles>' | FileCheck %s --check-prefix=APART
; RUN: %{print} -passes='function(print<loops>),function(print<cycles>)' | FileCheck %s --check-prefix=APART

; TURNS:      Loop info for function 'f'
; TURNS-NEXT: CycleInfo for function: f
; TURNS-NEXT: Loop info for function 'g'
; TURNS-NEXT: CycleInfo for function: g

; APART:      Loop info for function 'f'
; APART-NEXT: Loop info for function 'g'
; APART-NEXT: CycleInfo for function: f
; APART-NEXT: CycleInfo for function: g

define void @f() {
  ret void
}

define void @g() {
  ret void
}
