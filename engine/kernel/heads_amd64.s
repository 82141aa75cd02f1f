//go:build goexperiment.simd && amd64 && !go1.28

#include "textflag.h"

// Go's compiler cannot keep eight sums and their addresses in registers, and takes four times the instructions.

#define PLACE(register, before) \
	LEAQ (before)(AX*1), register; CMPQ register, R15; CMOVQGT R15, register

// PLACES puts the bytes before heads 1 to 7 in R9 to R15 and 0 in CX, given a head's size in AX and the width in R15.
// Lanes without a head repeat the last one.
#define PLACES \
	SHLQ $2, AX; SHLQ $2, R15; SUBQ AX, R15; XORQ CX, CX; \
	PLACE(R9, CX); PLACE(R10, R9); PLACE(R11, R10); PLACE(R12, R11); PLACE(R13, R12); PLACE(R14, R13)

#define ZERO \
	VXORPS Y0, Y0, Y0; VXORPS Y1, Y1, Y1; VXORPS Y2, Y2, Y2; VXORPS Y3, Y3, Y3; \
	VXORPS Y4, Y4, Y4; VXORPS Y5, Y5, Y5; VXORPS Y6, Y6, Y6; VXORPS Y7, Y7, Y7

#define DOT(place, sum) VMOVUPS (SI)(place*1), Y8; VFMADD231PS (DI)(place*1), Y8, sum

TEXT ·headDots(SB), NOSPLIT, $0-64
	MOVQ size+40(FP), AX
	MOVQ width+48(FP), R15
	PLACES
	MOVQ weights+0(FP), R8
	MOVQ rows+24(FP), BX
	MOVQ count+32(FP), DX

row:
	MOVLQSX (BX), DI
	IMULQ   stride+56(FP), DI
	SHLQ    $2, DI
	ADDQ    table+16(FP), DI
	MOVQ    x+8(FP), SI
	MOVQ    size+40(FP), AX
	ZERO

lanes:
	DOT(CX, Y0); DOT(R9, Y1); DOT(R10, Y2); DOT(R11, Y3)
	DOT(R12, Y4); DOT(R13, Y5); DOT(R14, Y6); DOT(R15, Y7)
	ADDQ $32, SI
	ADDQ $32, DI
	SUBQ $8, AX
	JG   lanes

	VHADDPS    Y1, Y0, Y0
	VHADDPS    Y3, Y2, Y2
	VHADDPS    Y5, Y4, Y4
	VHADDPS    Y7, Y6, Y6
	VHADDPS    Y2, Y0, Y0
	VHADDPS    Y6, Y4, Y4
	VPERM2F128 $0x20, Y4, Y0, Y1
	VPERM2F128 $0x31, Y4, Y0, Y0
	VADDPS     Y0, Y1, Y0
	VMOVUPS    Y0, (R8)
	ADDQ       $32, R8
	ADDQ       $4, BX
	DECQ       DX
	JG         row
	VZEROUPPER
	RET

#define WEIGH(lane, place, sum) VBROADCASTSS (4*lane)(SI), Y8; VFMADD231PS (DI)(place*1), Y8, sum

TEXT ·headSums(SB), NOSPLIT, $0-64
	MOVQ size+40(FP), AX
	MOVQ width+48(FP), R15
	PLACES
	XORQ R8, R8 // bytes into each head

lanes:
	MOVQ weights+8(FP), SI
	MOVQ rows+24(FP), BX
	MOVQ count+32(FP), DX
	ZERO

row:
	MOVLQSX (BX), DI
	IMULQ   stride+56(FP), DI
	LEAQ    (R8)(DI*4), DI
	ADDQ    table+16(FP), DI
	WEIGH(0, CX, Y0); WEIGH(1, R9, Y1); WEIGH(2, R10, Y2); WEIGH(3, R11, Y3)
	WEIGH(4, R12, Y4); WEIGH(5, R13, Y5); WEIGH(6, R14, Y6); WEIGH(7, R15, Y7)
	ADDQ    $32, SI
	ADDQ    $4, BX
	DECQ    DX
	JG      row

	// Backwards, so that a head's own sum replaces those of the lanes that repeat it.
	MOVQ    out+0(FP), DI
	ADDQ    R8, DI
	VMOVUPS Y7, (DI)(R15*1)
	VMOVUPS Y6, (DI)(R14*1)
	VMOVUPS Y5, (DI)(R13*1)
	VMOVUPS Y4, (DI)(R12*1)
	VMOVUPS Y3, (DI)(R11*1)
	VMOVUPS Y2, (DI)(R10*1)
	VMOVUPS Y1, (DI)(R9*1)
	VMOVUPS Y0, (DI)
	ADDQ    $32, R8
	CMPQ    R8, AX
	JL      lanes
	VZEROUPPER
	RET
