	.attribute	4, 16
	.attribute	5, "rv64i2p1_m2p0_zmmul1p0"
	.file	"<stdin>"
	.text
	.globl	times9                          # -- Begin function times9
	.p2align	2
	.type	times9,@function
times9:                                 # @times9
# %bb.0:
	slli	a1, a0, 3
	add	a0, a1, a0
	ret
.Lfunc_end0:
	.size	times9, .Lfunc_end0-times9
                                        # -- End function
	.section	".note.GNU-stack","",@progbits
