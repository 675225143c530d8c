; Old TBAA tags, module flags and section names.
; RUN: opt -S < %s | FileCheck %s

@categories = global i8 0, section "__DATA, __objc_catlist, regular"

define void @f(ptr %p) {
  store i8 0, ptr %p, !tbaa !1
  %constant = load i8, ptr %p, !tbaa !2
  ret void
}

!llvm.module.flags = !{!3, !4, !5, !6, !7}
!0 = !{!"root"}
!1 = !{!"char", !0}
!2 = !{!"char", !0, i64 1}
!3 = !{i32 7, !"PIC Level", i32 2}
!4 = !{i32 1, !"Objective-C Image Info Version", i32 0}
!5 = !{i32 1, !"Objective-C Image Info Section", !"__DATA, __objc_imageinfo"}
!6 = !{i32 4, !"Objective-C Garbage Collection", i32 83953408}
!7 = !{i32 1, !"amdgpu_code_object_version", i32 500}

; CHECK:      @categories = global i8 0, section "__DATA,__objc_catlist,regular"
; CHECK:      define void @f(ptr %p) {
; CHECK-NEXT:   store i8 0, ptr %p, align 1, !tbaa !9
; CHECK-NEXT:   %constant = load i8, ptr %p, align 1, !tbaa !12
; CHECK-NEXT:   ret void
; CHECK-NEXT: }
; CHECK:      !llvm.module.flags = !{!0, !1, !2, !3, !4, !5, !6, !7, !8}
; CHECK:      !0 = !{i32 8, !"PIC Level", i32 2}
; CHECK-NEXT: !1 = !{i32 1, !"Objective-C Image Info Version", i32 0}
; CHECK-NEXT: !2 = !{i32 1, !"Objective-C Image Info Section", !"__DATA,__objc_imageinfo"}
; CHECK-NEXT: !3 = !{i32 1, !"Objective-C Garbage Collection", i8 0}
; CHECK-NEXT: !4 = !{i32 1, !"amdhsa_code_object_version", i32 500}
; CHECK-NEXT: !5 = !{i32 4, !"Objective-C Class Properties", i32 0}
; CHECK-NEXT: !6 = !{i32 1, !"Swift ABI Version", i32 7}
; CHECK-NEXT: !7 = !{i32 1, !"Swift Major Version", i8 5}
; CHECK-NEXT: !8 = !{i32 1, !"Swift Minor Version", i8 1}
; CHECK-NEXT: !9 = !{!10, !10, i64 0}
; CHECK-NEXT: !10 = !{!"char", !11}
; CHECK-NEXT: !11 = !{!"root"}
; CHECK-NEXT: !12 = !{!10, !10, i64 0, i64 1}
