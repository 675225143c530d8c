; Landing pads and funclets.
; RUN: not irpad opt -S < %s 2>&1 | FileCheck %s --implicit-check-not=error:

declare void @g()
declare i32 @__CxxFrameHandler3(...)

define void @no_personality() {
; CHECK: :[[#@LINE+1]]:[[#]]: error: ResumeInst needs to be in a function with a personality.
  resume ptr null
}

define void @no_pad() personality ptr null {
; CHECK: :[[#@LINE+1]]:[[#]]: error: The unwind destination does not have an exception handling instruction!
  invoke void @g() to label %done unwind label %done
done:
  ret void
}

define void @jumps_in() personality ptr null {
  br label %pad
pad:
; CHECK: :[[#@LINE+1]]:[[#]]: error: Block containing LandingPadInst must be jumped to only by the unwind edge of an
  %e = landingpad ptr cleanup
; CHECK: :[[#@LINE+1]]:[[#]]: error: The resume instruction should have a consistent result type inside a function.
  resume i32 0
}

define void @two_ways_out() personality ptr null {
  invoke void @g() to label %done unwind label %first
first:
; CHECK: :[[#@LINE+1]]:[[#]]: error: Unwind edges out of a funclet pad must have the same unwind dest
  %a = cleanuppad within none []
  invoke void @g() [ "funclet"(token %a) ] to label %leave unwind label %second
leave:
  cleanupret from %a unwind to caller
second:
  %b = cleanuppad within none []
  unreachable
done:
  ret void
}

define void @siblings() personality ptr null {
  ret void
first:
; CHECK: :[[#@LINE+1]]:[[#]]: error: EH pads can't handle each other's exceptions
  %a = cleanuppad within none []
  cleanupret from %a unwind label %second
second:
  %b = cleanuppad within none []
  cleanupret from %b unwind label %first
}

define void @enters_two() personality ptr null {
  invoke void @g() to label %done unwind label %outer
done:
  invoke void @g() to label %done unwind label %inner
outer:
  %a = cleanuppad within none []
  invoke void @g() [ "funclet"(token %a) ] to label %stop unwind label %inner
inner:
; CHECK: :[[#@LINE+2]]:[[#]]: error: A single unwind edge may only enter one EH pad
; CHECK: :[[#@LINE+1]]:[[#]]: error: Instruction does not dominate all uses!
  %b = cleanuppad within %a []
  br label %stop
stop:
  unreachable
}

define void @catches(ptr %p) personality ptr @__CxxFrameHandler3 {
  invoke void @g() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %catch = catchpad within %switch []
; CHECK: :[[#@LINE+1]]:[[#]]: error: Missing funclet token on intrinsic call
  call void @llvm.objc.release(ptr %p)
  catchret from %catch to label %done
done:
  call void @llvm.objc.release(ptr %p)
  ret void
}
