//go:build goexperiment.simd && amd64 && !go1.28

#include "textflag.h"

#define START_ROW(a, b) \
	VMOVUPS (SI), a; VMOVUPS 32(SI), b; LEAQ (SI)(DX*4), SI; DECQ CX; JZ started

#define ADD_ROW(address, register, a, b) \
	VBROADCASTSS address, register; VFMADD231PS Y12, register, a; VFMADD231PS Y13, register, b

// TWO_ROWS adds one line of the panel to the tile's first two rows.
#define TWO_ROWS \
	VMOVUPS (BX), Y12; VMOVUPS 32(BX), Y13; \
	ADD_ROW((SI), Y14, Y0, Y1); \
	ADD_ROW((SI)(R8*4), Y15, Y2, Y3)

#define NEXT_LINE \
	PREFETCHT1 (R11); ADDQ $64, R11; \
	ADDQ $256, BX; LEAQ (SI)(R9*4), SI; LEAQ (R10)(R9*4), R10; DECQ CX

#define STORE_ROW(a, b) \
	VMOVUPS a, (DI); VMOVUPS b, 32(DI); PREFETCHT1 (DI)(AX*8); LEAQ (DI)(DX*4), DI; DECQ CX; JZ done

// multiplyNarrow is multiplyTile for 16 whole columns of float32.
TEXT ·multiplyNarrow(SB), NOSPLIT, $0-88
	MOVQ initial+16(FP), SI
	MOVQ initialStride+24(FP), DX
	MOVQ rows+72(FP), CX
	START_ROW(Y0, Y1)
	START_ROW(Y2, Y3)
	START_ROW(Y4, Y5)
	START_ROW(Y6, Y7)
	START_ROW(Y8, Y9)
	START_ROW(Y10, Y11)

started:
	MOVQ left+32(FP), SI
	MOVQ rowStride+40(FP), R8
	MOVQ depthStride+48(FP), R9
	MOVQ panel+56(FP), BX
	MOVQ depth+64(FP), CX
	LEAQ (R8)(R8*2), R10
	LEAQ (SI)(R10*4), R10
	MOVQ ahead+80(FP), R11
	LEAQ (BX)(R11*4), R11
	CMPQ rows+72(FP), $2
	JG   sixRows

twoRows:
	TWO_ROWS
	NEXT_LINE
	JNZ twoRows
	JMP summed

	PCALIGN $32
sixRows:
	TWO_ROWS
	ADD_ROW((SI)(R8*8), Y14, Y4, Y5)
	ADD_ROW((R10), Y15, Y6, Y7)
	ADD_ROW((R10)(R8*4), Y14, Y8, Y9)
	ADD_ROW((R10)(R8*8), Y15, Y10, Y11)
	NEXT_LINE
	JNZ sixRows

summed:
	MOVQ out+0(FP), DI
	MOVQ outStride+8(FP), DX
	MOVQ rows+72(FP), CX
	LEAQ (DX)(DX*2), AX
	STORE_ROW(Y0, Y1)
	STORE_ROW(Y2, Y3)
	STORE_ROW(Y4, Y5)
	STORE_ROW(Y6, Y7)
	STORE_ROW(Y8, Y9)
	STORE_ROW(Y10, Y11)

done:
	VZEROUPPER
	RET
