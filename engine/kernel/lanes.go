//go:build goexperiment.simd && amd64 && !go1.28

package kernel

import (
	"math"
	"simd/archsimd"
	"unsafe"
)

// Lanes is how many values a vector holds. Unless a kernel says otherwise, lengths are multiples of it.
const Lanes = 8

type vector = archsimd.Float32x8

var negativeInfinity = float32(math.Inf(-1))

// Supported reports whether this CPU runs the kernels.
func Supported() bool { return archsimd.X86.AVX2() && archsimd.X86.FMA() }

// at skips the bounds check, which would cost as much as the arithmetic. Kernels reslice their arguments first instead.
func at(x []float32, i int) *[Lanes]float32 {
	return (*[Lanes]float32)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(x)), i*4))
}

func load(x []float32, i int) vector { return archsimd.LoadFloat32x8Array(at(x, i)) }

func splat(x float32) vector { return archsimd.BroadcastFloat32x8(x) }

// totals returns the sum of the lanes in every lane. Go moves a float32 with SSE, which Intel's CPUs stall on between
// vector instructions, so inner loops keep theirs in vectors, or as bits.
func totals(v vector) vector {
	v = v.Add(v.ConcatPermute128Scalars(1, 0, v))
	v = v.ConcatAddPairsGrouped(v)
	return v.ConcatAddPairsGrouped(v)
}

func total(v vector) float32 { return totals(v).GetLo().GetElem(0) }

// greatest returns the highest lane in every lane.
func greatest(v vector) vector {
	v = v.Max(v.ConcatPermute128Scalars(1, 0, v))
	v = v.Max(v.ConcatPermuteScalarsGrouped(2, 3, 0, 1, v))
	return v.Max(v.ConcatPermuteScalarsGrouped(1, 0, 3, 2, v))
}

func maxLanes(x []float32, highest vector) vector {
	i := 0
	for ; i+4*Lanes <= len(x); i += 4 * Lanes {
		highest = highest.Max(maxOfFour(x, i))
	}
	for ; i < len(x); i += Lanes {
		highest = highest.Max(load(x, i))
	}
	return highest
}

func maxOfFour(x []float32, i int) vector {
	four := (*[4][Lanes]float32)(unsafe.Pointer(at(x, i)))
	first, second := archsimd.LoadFloat32x8Array(&four[0]), archsimd.LoadFloat32x8Array(&four[1])
	return first.Max(archsimd.LoadFloat32x8Array(&four[2])).Max(second.Max(archsimd.LoadFloat32x8Array(&four[3])))
}

func scaleLanes(x []float32, factor vector) {
	for i := 0; i < len(x); i += Lanes {
		load(x, i).Mul(factor).StoreArray(at(x, i))
	}
}

// expLanes replaces x by exp(x - shift), which must not exceed 1, and returns each lane's sum.
func expLanes(x []float32, shift vector) (sum vector) {
	const ln2 = math.Ln2
	// Results below the floor become 0, which keeps gradients clear of slow subnormal numbers. A NaN stays one.
	log2e, floor := splat(math.Log2E), splat(-80)
	exponentBit := archsimd.BroadcastUint32x8(23) // ShiftAllLeft would put a slow SSE move in the loop
	c0, c1, c2 := splat(1), splat(ln2), splat(ln2*ln2/2)
	c3, c4, c5 := splat(ln2*ln2*ln2/6), splat(ln2*ln2*ln2*ln2/24), splat(ln2*ln2*ln2*ln2*ln2/120)
	for i := 0; i < len(x); i += Lanes {
		power := load(x, i).Sub(shift).Mul(log2e)
		whole := power.Round()
		f := power.Sub(whole)
		series := c5.MulAdd(f, c4).MulAdd(f, c3).MulAdd(f, c2).MulAdd(f, c1).MulAdd(f, c0)
		result := series.ToBits().Add(whole.ConvertToInt32().ToBits().ShiftLeft(exponentBit)).
			AndNot(power.Less(floor).ToInt32x8().ToBits()).BitsToFloat32()
		result.StoreArray(at(x, i))
		sum = sum.Add(result)
	}
	return sum
}

// Add writes a + b to dst, which may be either.
func Add(dst, a, b []float32) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := 0; i < len(dst); i += Lanes {
		load(a, i).Add(load(b, i)).StoreArray(at(dst, i))
	}
	archsimd.ClearAVXUpperBits()
}

// AddScaled adds factor times src to dst, of any length.
func AddScaled(dst, src []float32, factor float32) {
	src = src[:len(dst)]
	f, i := splat(factor), 0
	for ; i+Lanes <= len(dst); i += Lanes {
		load(src, i).MulAdd(f, load(dst, i)).StoreArray(at(dst, i))
	}
	archsimd.ClearAVXUpperBits()
	for ; i < len(dst); i++ {
		dst[i] += factor * src[i]
	}
}

// AddRows adds to dst the same columns of each row of src, whose rows are stride apart.
func AddRows(dst, src []float32, stride int) {
	const block = 4 * Lanes
	i := 0
	for ; i+block <= len(dst); i += block {
		a, b, c, d := load(dst, i), load(dst, i+Lanes), load(dst, i+2*Lanes), load(dst, i+3*Lanes)
		for j := i; j+block <= len(src); j += stride {
			a, b, c, d = a.Add(load(src, j)), b.Add(load(src, j+Lanes)), c.Add(load(src, j+2*Lanes)), d.Add(load(src, j+3*Lanes))
		}
		a.StoreArray(at(dst, i))
		b.StoreArray(at(dst, i+Lanes))
		c.StoreArray(at(dst, i+2*Lanes))
		d.StoreArray(at(dst, i+3*Lanes))
	}
	archsimd.ClearAVXUpperBits()
	for j := i; j < len(src) && i < len(dst); j += stride {
		AddScaled(dst[i:], src[j:], 1)
	}
}
