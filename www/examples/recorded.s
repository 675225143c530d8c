	.attribute	4, 16
	.attribute	5, "rv64i2p1_f2p2_d2p2_v1p0_zicsr2p0_zve32f1p0_zve32x1p0_zve64d1p0_zve64f1p0_zve64x1p0_zvl128b1p0_zvl32b1p0_zvl64b1p0"
	.file	"<stdin>"
	.text
	.globl	divide                          # -- Begin function divide
	.p2align	2
	.type	divide,@function
	.variant_cc	divide
divide:                                 # @divide
# %bb.0:
	vsetvli	zero, a0, e32, m1, ta, ma
	vdiv.vv	v8, v8, v9, v0.t
	ret
.Lfunc_end0:
	.size	divide, .Lfunc_end0-divide
                                        # -- End function
	.section	".note.GNU-stack","",@progbits
