; What the two override flags do to a harmless call and to one that can trap.
; DEFINE: %{expand} = opt -S -passes=pre-isel-intrinsic-lowering < %s
; DEFINE: %{evl} = --expandvp-override-evl-transform
; DEFINE: %{mask} = --expandvp-override-mask-transform
; RUN: %{expand} | FileCheck %s --check-prefixes=CHECK,PLAIN
; RUN: opt -S --expandvp < %s | FileCheck %s --check-prefixes=CHECK,PLAIN
; RUN: %{expand} %{evl}=Legal %{mask}=Convert | FileCheck %s --check-prefixes=CHECK,PLAIN
; RUN: %{expand} %{evl}=Legal %{mask}=Legal | FileCheck %s --check-prefixes=CHECK,KEEP
; RUN: %{expand} %{evl}=Discard %{mask}=Legal | FileCheck %s --check-prefixes=CHECK,DISCARD,FOLD-DIV
; RUN: %{expand} %{evl}=Convert | FileCheck %s --check-prefixes=CHECK,FOLD-ADD,FOLD-DIV

define <2 x i8> @add(<2 x i8> %a, <2 x i1> %m, i32 %n) {
; CHECK-LABEL: @add(
; PLAIN-NEXT:    %r = add <2 x i8> %a, %a
; KEEP-NEXT:     %r = call {{.*}}, <2 x i1> %m, i32 %n)
; DISCARD-NEXT:  %r = call {{.*}}, <2 x i1> %m, i32 2)
; FOLD-ADD:      %2 = and <2 x i1> %1, %m
; FOLD-ADD-NEXT: %r = call {{.*}}, <2 x i1> %2, i32 2)
  %r = call <2 x i8> @llvm.vp.add(<2 x i8> %a, <2 x i8> %a, <2 x i1> %m, i32 %n)
  ret <2 x i8> %r
}

define <vscale x 2 x i8> @divide(<vscale x 2 x i8> %a, <vscale x 2 x i1> %m, i32 %n) {
; CHECK-LABEL: @divide(
; PLAIN-NEXT:    %1 = call <vscale x 2 x i1> @llvm.get.active.lane.mask.nxv2i1.i32(i32 0, i32 %n)
; PLAIN-NEXT:    %2 = and <vscale x 2 x i1> %1, %m
; PLAIN-NEXT:    %vscale = call i32 @llvm.vscale.i32()
; PLAIN-NEXT:    %scalable_size = mul nuw i32 %vscale, 2
; PLAIN-NEXT:    %3 = select <vscale x 2 x i1> %2, <vscale x 2 x i8> %a, <vscale x 2 x i8> splat (i8 1)
; PLAIN-NEXT:    %r = udiv <vscale x 2 x i8> %a, %3
; KEEP-NEXT:     %r = call {{.*}}, <vscale x 2 x i1> %m, i32 %n)
; FOLD-DIV:      %r = call {{.*}}, <vscale x 2 x i1> %2, i32 %scalable_size)
  %r = call <vscale x 2 x i8> @llvm.vp.udiv(<vscale x 2 x i8> %a, <vscale x 2 x i8> %a, <vscale x 2 x i1> %m, i32 %n)
  ret <vscale x 2 x i8> %r
}
