; RUN: irpad run --function twice %s 21 | FileCheck %s

; CHECK: {{^}}42{{$}}

define i32 @twice(i32 %x) {
  %r = add i32 %x, 2
  ret i32 %r
}

; END.
; COM: # Lesson: Your title
; COM: Tab: Lanes
; COM:
; COM: Write the prose here, with *emphasis*, **strong words** and `code`.
; COM: It may mention `CHECK:` and `RUN:` freely.
; COM:
; COM: ## A second part
; COM:
; COM: - Each heading starts a part, and each part is a slide.
; COM: - When the lesson is ready, press Share and hand out the link.
; COM:
; COM: ## Task
; COM:
; COM: Make `@twice` double its argument.
; COM:
; COM: ## Hint
; COM:
; COM: The student may change the functions that the solution changes.
; COM:
; COM: ## Solution
; COM:
; COM: A solution is some words and a diff.
; COM:
; COM: ```diff
; COM: -  %r = add i32 %x, 2
; COM: +  %r = mul i32 %x, 2
; COM: ```
