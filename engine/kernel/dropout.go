//go:build goexperiment.simd && amd64 && !go1.28

package kernel

import (
	"math"
	"simd/archsimd"
)

// Mask is a dropout mask that is never stored: whether an element is kept is a hash of a key and its index, so the
// backward pass draws the same mask again.
type Mask struct {
	key       uint64
	threshold int32  // hashes below it are dropped
	scale     uint32 // as bits
}

// NewMask drops the given share of elements.
func NewMask(key uint64, rate float32) Mask {
	return Mask{key, int32(float64(rate)*(1<<32) + math.MinInt32), math.Float32bits(1 / (1 - rate))}
}

func (m Mask) drops() bool { return m.threshold > math.MinInt32 }

// noFloor is the bits of minus infinity.
const noFloor = 0xff800000

var laneIndexes = [Lanes]uint32{0, 1, 2, 3, 4, 5, 6, 7}

// Dropout writes src to dst with elements dropped and the rest scaled up. It is its own derivative.
func Dropout(dst, src []float32, mask Mask) { mask.apply(dst, src, 0, noFloor) }

// ReluDropout is Dropout of max(src, 0).
func ReluDropout(dst, src []float32, mask Mask) {
	if mask.drops() {
		mask.apply(dst, src, 0, 0)
		return
	}
	src = src[:len(dst)]
	zero := splat(0)
	for i := 0; i < len(dst); i += Lanes {
		zero.Max(load(src, i)).StoreArray(at(dst, i))
	}
	archsimd.ClearAVXUpperBits()
}

// ReluDropoutBackward draws no mask: the output is positive exactly where the gradient passes.
func ReluDropoutBackward(dst, gradient, output []float32, mask Mask) {
	gradient, output = gradient[:len(dst)], output[:len(dst)]
	scale, zero := archsimd.BroadcastUint32x8(mask.scale).BitsToFloat32(), splat(0)
	for i := 0; i < len(dst); i += Lanes {
		load(gradient, i).Mul(scale).Masked(load(output, i).Greater(zero)).StoreArray(at(dst, i))
	}
	archsimd.ClearAVXUpperBits()
}

// apply treats src as the mask's elements from index first on.
func (m Mask) apply(dst, src []float32, first int, floor uint32) {
	src = src[:len(dst)]
	word := archsimd.BroadcastUint32x8
	counter := archsimd.LoadUint32x8Array(&laneIndexes).Add(word(uint32(m.key) + uint32(first)))
	stride, salt, mix1, mix2 := word(Lanes), word(uint32(m.key>>32)), word(0x7feb352d), word(0x846ca68b)
	limit, scales, floors := archsimd.BroadcastInt32x8(m.threshold), word(m.scale).BitsToFloat32(), word(floor).BitsToFloat32()
	by15, by16 := word(15), word(16)
	for i := 0; i < len(dst); i += Lanes {
		hash := counter.Xor(counter.ShiftRight(by16)).Mul(mix1).Xor(salt)
		hash = hash.Xor(hash.ShiftRight(by15)).Mul(mix2)
		hash = hash.Xor(hash.ShiftRight(by16)).Mul(mix1)
		value := load(src, i).Max(floors).Mul(scales).ToBits()
		value.AndNot(limit.Greater(hash.BitsToInt32()).ToInt32x8().ToBits()).BitsToFloat32().StoreArray(at(dst, i))
		counter = counter.Add(stride)
	}
	archsimd.ClearAVXUpperBits()
}
