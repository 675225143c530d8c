; Attributes are sorted and grouped; old ones become memory(…).
; RUN: opt -S < %s | FileCheck %s --strict-whitespace --match-full-lines

declare void @f() alignstack(8) uwtable(sync) vscale_range(2) allockind("alloc,zeroed") memory(read, argmem: none, target_mem0: write) "a"="b\22" align 4
declare void @g() #1
declare void @h(ptr captures(address_is_null, ret: address, provenance) initializes((0,4),(8,12)) align(4), float nofpclass(nan pinf zero nsub), ptr captures(ret: address), ptr captures(address, provenance), i8 range(i8 0, 0), i8 range(i8 -1, 5), i1 range(i1 0, 1))
declare void @i() readonly argmemonly
declare void @j() memory(readwrite)
declare void @k() memory(argmem: readwrite, inaccessiblemem: readwrite, errnomem: write)
declare void @l() inaccessiblememonly
attributes #1 = { alignstack=4 align=8 readnone }
declare cc 11 void @cc_f()
declare avr_intrcc void @cc_g()
declare riscv_vls_cc(256) void @cc_h()
declare cc10 void @cc_i()
declare cc 1023 void @cc_j()
declare hhvmcc void @cc_k()

; CHECK:source_filename = "<stdin>"
; CHECK-EMPTY:
; CHECK-NEXT:; Function Attrs: allockind("alloc,zeroed") memory(read, argmem: none, target_mem0: write) alignstack(8) uwtable(sync) vscale_range(2,2)
; CHECK-NEXT:declare void @f() #0 align 4
; CHECK-EMPTY:
; CHECK-NEXT:; Function Attrs: memory(none) alignstack(4)
; CHECK-NEXT:declare void @g() #1 align 8
; CHECK-EMPTY:
; CHECK-NEXT:declare void @h(ptr align 4 captures(address_is_null, ret: address, provenance) initializes((0, 4), (8, 12)), float nofpclass(nan pinf zero nsub), ptr captures(ret: address), ptr captures(address, provenance), i8 range(i8 0, 0), i8 range(i8 -1, 5), i1 range(i1 0, -1))
; CHECK-EMPTY:
; CHECK-NEXT:; Function Attrs: memory(argmem: read)
; CHECK-NEXT:declare void @i() #2
; CHECK-EMPTY:
; CHECK-NEXT:; Function Attrs: memory(readwrite)
; CHECK-NEXT:declare void @j() #3
; CHECK-EMPTY:
; CHECK-NEXT:; Function Attrs: memory(argmem: readwrite, inaccessiblemem: readwrite, errnomem: write)
; CHECK-NEXT:declare void @k() #4
; CHECK-EMPTY:
; CHECK-NEXT:; Function Attrs: memory(inaccessiblemem: readwrite)
; CHECK-NEXT:declare void @l() #5
; CHECK-EMPTY:
; CHECK-NEXT:declare cc11 void @cc_f()
; CHECK-EMPTY:
; CHECK-NEXT:declare avr_intrcc  void @cc_g()
; CHECK-EMPTY:
; CHECK-NEXT:declare riscv_vls_cc(256) void @cc_h()
; CHECK-EMPTY:
; CHECK-NEXT:declare ghccc void @cc_i()
; CHECK-EMPTY:
; CHECK-NEXT:declare cc1023 void @cc_j()
; CHECK-EMPTY:
; CHECK-NEXT:declare hhvmcc void @cc_k()
; CHECK-EMPTY:
; CHECK-NEXT:attributes #0 = { allockind("alloc,zeroed") memory(read, argmem: none, target_mem0: write) alignstack=8 uwtable(sync) vscale_range(2,2) "a"="b\22" }
; CHECK-NEXT:attributes #1 = { memory(none) alignstack=4 }
; CHECK-NEXT:attributes #2 = { memory(argmem: read) }
; CHECK-NEXT:attributes #3 = { memory(readwrite) }
; CHECK-NEXT:attributes #4 = { memory(argmem: readwrite, inaccessiblemem: readwrite, errnomem: write) }
; CHECK-NEXT:attributes #5 = { memory(inaccessiblemem: readwrite) }
