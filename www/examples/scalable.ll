; RUN: opt -S -passes=expand-vp < %s | FileCheck %s

; One step of a copy loop. The last step has fewer elements than lanes,
; and must not touch the memory past them. The number of lanes is known
; only at run time, so the mask comes from llvm.get.active.lane.mask.

define void @copy(ptr %to, ptr %from, i32 %count) {
; CHECK-LABEL: define void @copy(
; CHECK-NEXT:  [[ACTIVE:%.*]] = call {{.*}} @llvm.get.active.lane.mask.{{.*}}(i32 0, i32 %count)
; CHECK-NEXT:  [[DATA:%.*]] = call {{.*}} @llvm.masked.load.{{.*}} %from, <vscale x 2 x i1> [[ACTIVE]],
; CHECK:       call void @llvm.masked.store.{{.*}} [[DATA]], ptr align 8 %to,
; CHECK-NOT:   call {{.*}} @llvm.vp.
  %data = call <vscale x 2 x i64> @llvm.vp.load(ptr align 8 %from, <vscale x 2 x i1> splat (i1 true), i32 %count)
  call void @llvm.vp.store(<vscale x 2 x i64> %data, ptr align 8 %to, <vscale x 2 x i1> splat (i1 true), i32 %count)
  ret void
}
