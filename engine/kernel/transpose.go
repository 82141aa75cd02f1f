//go:build goexperiment.simd && amd64 && !go1.28

package kernel

import (
	"simd/archsimd"
	"unsafe"
)

// transpose turns Lanes rows of src, stride apart, into the first Lanes columns of depth lines of a panel. It rounds
// depth up to whole vectors.
func transpose(panel, src []pair, stride, depth int) {
	row := func(i int) archsimd.Uint32x8 {
		return archsimd.LoadUint32x8Array((*[Lanes]pair)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(src)), 4*i)))
	}
	line := func(k int) *[Lanes]pair {
		return (*[Lanes]pair)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(panel)), 4*panelWidth*k))
	}
	for k := 0; k < depth; k += Lanes {
		r0, r1, r2, r3 := row(k), row(k+stride), row(k+2*stride), row(k+3*stride)
		r4, r5, r6, r7 := row(k+4*stride), row(k+5*stride), row(k+6*stride), row(k+7*stride)
		a0, a1, a2, a3 := r0.InterleaveLoGrouped(r2), r0.InterleaveHiGrouped(r2), r1.InterleaveLoGrouped(r3), r1.InterleaveHiGrouped(r3)
		a4, a5, a6, a7 := r4.InterleaveLoGrouped(r6), r4.InterleaveHiGrouped(r6), r5.InterleaveLoGrouped(r7), r5.InterleaveHiGrouped(r7)
		b0, b1, b2, b3 := a0.InterleaveLoGrouped(a2), a0.InterleaveHiGrouped(a2), a1.InterleaveLoGrouped(a3), a1.InterleaveHiGrouped(a3)
		b4, b5, b6, b7 := a4.InterleaveLoGrouped(a6), a4.InterleaveHiGrouped(a6), a5.InterleaveLoGrouped(a7), a5.InterleaveHiGrouped(a7)
		b0.ConcatPermute128Scalars(0, 2, b4).StoreArray(line(k))
		b1.ConcatPermute128Scalars(0, 2, b5).StoreArray(line(k + 1))
		b2.ConcatPermute128Scalars(0, 2, b6).StoreArray(line(k + 2))
		b3.ConcatPermute128Scalars(0, 2, b7).StoreArray(line(k + 3))
		b0.ConcatPermute128Scalars(1, 3, b4).StoreArray(line(k + 4))
		b1.ConcatPermute128Scalars(1, 3, b5).StoreArray(line(k + 5))
		b2.ConcatPermute128Scalars(1, 3, b6).StoreArray(line(k + 6))
		b3.ConcatPermute128Scalars(1, 3, b7).StoreArray(line(k + 7))
	}
	archsimd.ClearAVXUpperBits()
}
