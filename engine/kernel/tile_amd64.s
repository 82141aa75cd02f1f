//go:build goexperiment.simd && amd64 && !go1.28

#include "textflag.h"

// Go's assembler lacks the two bf16 instructions, so they are encoded here, on Z registers given by number.
#define EVEX(prefix, opcode, dst, a, b) \
	BYTE $0x62; \
	BYTE $(0xF2 ^ (((dst)&8)<<4) ^ (((b)&16)<<2) ^ (((b)&8)<<2) ^ ((dst)&16)); \
	BYTE $((0x7C ^ (((a)&15)<<3)) | (prefix)); \
	BYTE $(0x48 ^ (((a)&16)>>1)); \
	BYTE $(opcode); \
	BYTE $(0xC0 | (((dst)&7)<<3) | ((b)&7))
#define VDPBF16PS(sum, a, b) EVEX(2, 0x52, sum, a, b)
#define MULTIPLY_ADD(sum, a, b) EVEX(1, 0xB8, sum, a, b) // VFMADD231PS, in the same form
#define VCVTNE2PS2BF16(dst, high, low) EVEX(3, 0x72, dst, high, low)

// MASKS spreads 64 column bits over K1 to K4.
#define MASKS(bits) \
	KMOVQ bits, K1; KSHIFTRQ $16, K1, K2; KSHIFTRQ $32, K1, K3; KSHIFTRQ $48, K1, K4

// FIRST sets the masks to the first CX columns, or to all 64.
#define FIRST \
	MOVQ $-1, AX; MOVQ $64, R11; CMPQ CX, R11; CMOVQLT CX, R11; BZHIQ R11, AX, AX; MASKS(AX)

#define LOAD(from, a, b, c, d) \
	VMOVUPS.Z (from), K1, a; VMOVUPS.Z 64(from), K2, b; VMOVUPS.Z 128(from), K3, c; VMOVUPS.Z 192(from), K4, d

#define START_ROW(a, b, c, d) \
	LOAD(SI, a, b, c, d); LEAQ (SI)(DX*4), SI; DECQ CX; JZ started

#define ADD_ROW(ADD, address, register, number, first) \
	VPBROADCASTD address, register; \
	ADD(first, number, 24); ADD(first+1, number, 25); ADD(first+2, number, 26); ADD(first+3, number, 27)

// TWO_ROWS adds one line of the panel to the tile's first two rows, and SIX_ROWS to all.
#define TWO_ROWS(ADD) \
	VMOVUPS (BX), Z24; VMOVUPS 64(BX), Z25; VMOVUPS 128(BX), Z26; VMOVUPS 192(BX), Z27; \
	ADD_ROW(ADD, (SI), Z28, 28, 0); \
	ADD_ROW(ADD, (SI)(R8*4), Z29, 29, 4)

#define SIX_ROWS(ADD) \
	TWO_ROWS(ADD); \
	ADD_ROW(ADD, (SI)(R8*8), Z30, 30, 8); \
	ADD_ROW(ADD, (R10), Z28, 28, 12); \
	ADD_ROW(ADD, (R10)(R8*4), Z29, 29, 16); \
	ADD_ROW(ADD, (R10)(R8*8), Z30, 30, 20)

#define NEXT_LINE \
	PREFETCHT1 (R11); ADDQ $64, R11; \
	ADDQ $256, BX; LEAQ (SI)(R9*4), SI; LEAQ (R10)(R9*4), R10; DECQ CX

#define FETCH_ROW \
	PREFETCHT1 (DI); PREFETCHT1 64(DI); PREFETCHT1 128(DI); PREFETCHT1 192(DI); LEAQ (DI)(DX*4), DI

#define STORE_ROW(a, b, c, d) \
	VMOVUPS a, K1, (DI); VMOVUPS b, K2, 64(DI); VMOVUPS c, K3, 128(DI); VMOVUPS d, K4, 192(DI); \
	LEAQ (DI)(DX*4), DI; DECQ CX; JZ done

// multiplyTile writes initial + left·panel for up to 6 rows and 64 columns. Strides count elements.
// It prefetches the next tile of out, and a line for each of the panel's, from ahead elements past its start on.
TEXT ·multiplyTile(SB), NOSPLIT, $0-97
	MOVQ columns+80(FP), AX
	MASKS(AX)
	MOVQ initial+16(FP), SI
	MOVQ initialStride+24(FP), DX
	MOVQ rows+72(FP), CX
	START_ROW(Z0, Z1, Z2, Z3)
	START_ROW(Z4, Z5, Z6, Z7)
	START_ROW(Z8, Z9, Z10, Z11)
	START_ROW(Z12, Z13, Z14, Z15)
	START_ROW(Z16, Z17, Z18, Z19)
	START_ROW(Z20, Z21, Z22, Z23)

started:
	MOVQ left+32(FP), SI
	MOVQ rowStride+40(FP), R8
	MOVQ depthStride+48(FP), R9
	MOVQ panel+56(FP), BX
	MOVQ depth+64(FP), CX
	LEAQ (R8)(R8*2), R10
	LEAQ (SI)(R10*4), R10
	MOVQ ahead+88(FP), R11
	LEAQ (BX)(R11*4), R11

	MOVQ out+0(FP), DI
	MOVQ outStride+8(FP), DX
	LEAQ (DX)(DX*2), AX
	LEAQ (DI)(AX*8), DI
	FETCH_ROW; FETCH_ROW; FETCH_ROW; FETCH_ROW; FETCH_ROW; FETCH_ROW

	CMPQ rows+72(FP), $2
	JLE  twoRows
	CMPB unrounded+96(FP), $0
	JNE  stepFloats

	PCALIGN $32
stepPairs:
	SIX_ROWS(VDPBF16PS)
	NEXT_LINE
	JNZ stepPairs
	JMP summed

	PCALIGN $32
stepFloats:
	SIX_ROWS(MULTIPLY_ADD)
	NEXT_LINE
	JNZ stepFloats
	JMP summed

twoRows:
	CMPB unrounded+96(FP), $0
	JNE  twoFloats

twoPairs:
	TWO_ROWS(VDPBF16PS)
	NEXT_LINE
	JNZ twoPairs
	JMP summed

twoFloats:
	TWO_ROWS(MULTIPLY_ADD)
	NEXT_LINE
	JNZ twoFloats

summed:
	MOVQ out+0(FP), DI
	MOVQ outStride+8(FP), DX
	MOVQ rows+72(FP), CX
	STORE_ROW(Z0, Z1, Z2, Z3)
	STORE_ROW(Z4, Z5, Z6, Z7)
	STORE_ROW(Z8, Z9, Z10, Z11)
	STORE_ROW(Z12, Z13, Z14, Z15)
	STORE_ROW(Z16, Z17, Z18, Z19)
	STORE_ROW(Z20, Z21, Z22, Z23)

done:
	VZEROUPPER
	RET

TEXT ·prefetch(SB), NOSPLIT, $0-16
	MOVQ first+0(FP), SI
	MOVQ count+8(FP), CX

next:
	PREFETCHT1 (SI)
	ADDQ $64, SI
	SUBQ $16, CX
	JG   next
	RET

// pairAlong rounds count values to bf16, and fills up to a multiple of 32 with zeros.
// It prefetches the values that lie ahead elements further on.
TEXT ·pairAlong(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ count+16(FP), CX
	MOVQ ahead+24(FP), DX

next:
	FIRST
	PREFETCHT0 (SI)(DX*4)
	PREFETCHT0 64(SI)(DX*4)
	VMOVUPS.Z (SI), K1, Z0
	VMOVUPS.Z 64(SI), K2, Z1
	VCVTNE2PS2BF16(0, 1, 0)
	VMOVUPS Z0, (DI)
	ADDQ $128, SI
	ADDQ $64, DI
	SUBQ $32, CX
	JG   next
	VZEROUPPER
	RET

#define INTERLEAVE(register, upper, lower, offset) \
	VCVTNE2PS2BF16(upper, lower, upper); VPERMW register, Z8, register; VMOVUPS register, offset(DI)

// pairAcross pairs two rows column by column into one line of each panel. A nil lower row is zeros.
TEXT ·pairAcross(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ panelStride+8(FP), R8
	MOVQ upper+16(FP), SI
	MOVQ lower+24(FP), BX
	MOVQ count+32(FP), CX
	VPMOVZXBW interleaved<>(SB), Z8
	VPXORD Z4, Z4, Z4
	VPXORD Z5, Z5, Z5
	VPXORD Z6, Z6, Z6
	VPXORD Z7, Z7, Z7

next:
	FIRST
	LOAD(SI, Z0, Z1, Z2, Z3)
	TESTQ BX, BX
	JZ    loaded
	LOAD(BX, Z4, Z5, Z6, Z7)
	ADDQ  $256, BX

loaded:
	INTERLEAVE(Z0, 0, 4, 0)
	INTERLEAVE(Z1, 1, 5, 64)
	INTERLEAVE(Z2, 2, 6, 128)
	INTERLEAVE(Z3, 3, 7, 192)
	ADDQ $256, SI
	LEAQ (DI)(R8*4), DI
	SUBQ $64, CX
	JG   next
	VZEROUPPER
	RET

// 0, 16, 1, 17, ... 15, 31
DATA interleaved<>+0(SB)/8, $0x1303120211011000
DATA interleaved<>+8(SB)/8, $0x1707160615051404
DATA interleaved<>+16(SB)/8, $0x1b0b1a0a19091808
DATA interleaved<>+24(SB)/8, $0x1f0f1e0e1d0d1c0c
GLOBL interleaved<>(SB), RODATA|NOPTR, $32
