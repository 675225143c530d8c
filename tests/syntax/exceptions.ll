; Calls that branch, and both kinds of exception handling.
; RUN: opt -S < %s | FileCheck %s --strict-whitespace --match-full-lines

declare i32 @personality(...)
declare void @may_throw()

define void @forward(...) {
  musttail call void (...) @forward(...)
  ret void
}

define void @landing() personality ptr @personality {
  invoke void asm unwind "", ""() [ "a"(), "b"(i32 1) ] to label %a unwind label %b
a:
  callbr void asm "", "!i"() to label %c [label %c]
b:
  %l = landingpad {ptr,i32} cleanup filter [0 x ptr] zeroinitializer catch ptr null
  resume {ptr,i32} %l
c:
  ret void
}

define void @funclets() personality ptr @personality {
  invoke void @may_throw() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup
handler:
  %catch = catchpad within %switch [ptr null, i32 64]
  catchret from %catch to label %done
cleanup:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
done:
  ret void
}

; CHECK:source_filename = "<stdin>"
; CHECK-EMPTY:
; CHECK-NEXT:declare i32 @personality(...)
; CHECK-EMPTY:
; CHECK-NEXT:declare void @may_throw()
; CHECK-EMPTY:
; CHECK-NEXT:define void @forward(...) {
; CHECK-NEXT:  musttail call void (...) @forward(...)
; CHECK-NEXT:  ret void
; CHECK-NEXT:}
; CHECK-EMPTY:
; CHECK-NEXT:define void @landing() personality ptr @personality {
; CHECK-NEXT:  invoke void asm unwind "", ""() [ "a"(), "b"(i32 1) ]
; CHECK-NEXT:          to label %a unwind label %b
; CHECK-EMPTY:
; CHECK-NEXT:a:                                                ; preds = %0
; CHECK-NEXT:  callbr void asm "", "!i"()
; CHECK-NEXT:          to label %c [label %c]
; CHECK-EMPTY:
; CHECK-NEXT:b:                                                ; preds = %0
; CHECK-NEXT:  %l = landingpad { ptr, i32 }
; CHECK-NEXT:          cleanup
; CHECK-NEXT:          filter [0 x ptr] zeroinitializer
; CHECK-NEXT:          catch ptr null
; CHECK-NEXT:  resume { ptr, i32 } %l
; CHECK-EMPTY:
; CHECK-NEXT:c:                                                ; preds = %a, %a
; CHECK-NEXT:  ret void
; CHECK-NEXT:}
; CHECK-EMPTY:
; CHECK-NEXT:define void @funclets() personality ptr @personality {
; CHECK-NEXT:  invoke void @may_throw()
; CHECK-NEXT:          to label %done unwind label %dispatch
; CHECK-EMPTY:
; CHECK-NEXT:dispatch:                                         ; preds = %0
; CHECK-NEXT:  %switch = catchswitch within none [label %handler] unwind label %cleanup
; CHECK-EMPTY:
; CHECK-NEXT:handler:                                          ; preds = %dispatch
; CHECK-NEXT:  %catch = catchpad within %switch [ptr null, i32 64]
; CHECK-NEXT:  catchret from %catch to label %done
; CHECK-EMPTY:
; CHECK-NEXT:cleanup:                                          ; preds = %dispatch
; CHECK-NEXT:  %pad = cleanuppad within none []
; CHECK-NEXT:  cleanupret from %pad unwind to caller
; CHECK-EMPTY:
; CHECK-NEXT:done:                                             ; preds = %handler, %0
; CHECK-NEXT:  ret void
; CHECK-NEXT:}
