//go:build goexperiment.simd && amd64 && !go1.28

package kernel

import "simd/archsimd"

// SumGradients moves the others into gradient, leaving zeros, and returns the sum of its squares.
func SumGradients(gradient []float32, others [][]float32) float64 {
	const block = 2048 // stays in the nearest cache, and keeps a float32 sum accurate
	sum := 0.0
	for start := 0; start < len(gradient); start += block {
		part := gradient[start:min(start+block, len(gradient))]
		for _, other := range others {
			AddScaled(part, other[start:], 1)
			clear(other[start : start+len(part)])
		}
		var squares vector
		for i := 0; i < len(part); i += Lanes {
			squares = load(part, i).MulAdd(load(part, i), squares)
		}
		partial := total(squares)
		archsimd.ClearAVXUpperBits()
		sum += float64(partial)
	}
	return sum
}

// AdamStep is one update's constants, with the bias corrections folded into Rate and Epsilon.
type AdamStep struct{ GradientScale, Beta1, Beta2, Rate, Epsilon, Shrink float64 }

// Adam updates weights and both moments, and zeroes gradient.
func Adam(weights, mean, variance, gradient []float32, step AdamStep) {
	n := len(weights)
	mean, variance, gradient = mean[:n], variance[:n], gradient[:n]
	constants := [...]float32{float32(step.Beta1), float32((1 - step.Beta1) * step.GradientScale), float32(step.Beta2),
		float32((1 - step.Beta2) * step.GradientScale * step.GradientScale), float32(-step.Rate), float32(step.Epsilon), float32(step.Shrink)}
	keep1, take1, keep2 := splat(constants[0]), splat(constants[1]), splat(constants[2])
	take2, rate, epsilon, shrink := splat(constants[3]), splat(constants[4]), splat(constants[5]), splat(constants[6])
	// The moments of unused embeddings decay into subnormal numbers, which many CPUs compute a hundred times slower.
	tiny, magnitude, zero := splat(1e-30), archsimd.BroadcastUint32x8(0x7fffffff), splat(0)
	for i := 0; i < n; i += Lanes {
		g := load(gradient, i)
		m := load(mean, i).MulAdd(keep1, g.Mul(take1))
		v := load(variance, i).MulAdd(keep2, g.Mul(g).Mul(take2))
		m = m.Masked(m.ToBits().And(magnitude).BitsToFloat32().Greater(tiny))
		v = v.Masked(v.Greater(tiny))
		m.Div(v.Sqrt().Add(epsilon)).MulAdd(rate, load(weights, i).Mul(shrink)).StoreArray(at(weights, i))
		m.StoreArray(at(mean, i))
		v.StoreArray(at(variance, i))
		zero.StoreArray(at(gradient, i))
	}
	archsimd.ClearAVXUpperBits()
}
