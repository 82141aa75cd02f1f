//go:build goexperiment.simd && amd64 && !go1.28

package kernel

import "simd/archsimd"

// moments returns a row's mean and the reciprocal of its standard deviation, in every lane.
func moments(row []float32, share, epsilon vector) (mean, inverse vector) {
	var sum, squares vector
	for i := 0; i < len(row); i += Lanes {
		sum = sum.Add(load(row, i))
	}
	mean = totals(sum).Mul(share)
	for i := 0; i < len(row); i += Lanes {
		centred := load(row, i).Sub(mean)
		squares = centred.MulAdd(centred, squares)
	}
	return mean, splat(1).Div(totals(squares).MulAdd(share, epsilon).Sqrt())
}

// LayerNorm normalises each row of src, as wide as gain, into dst.
func LayerNorm(dst, src, gain, bias []float32, epsilon float32) {
	width := len(gain)
	bias = bias[:width]
	share, floor := splat(1/float32(width)), splat(epsilon)
	for start := 0; start < len(src); start += width {
		in, out := src[start:start+width], dst[start:start+width]
		mean, inverse := moments(in, share, floor)
		for i := 0; i < width; i += Lanes {
			load(in, i).Sub(mean).Mul(inverse).MulAdd(load(gain, i), load(bias, i)).StoreArray(at(out, i))
		}
	}
	archsimd.ClearAVXUpperBits()
}

// LayerNormBackward writes the gradient of src to dst, and adds to those of the gain and the bias.
func LayerNormBackward(dst, gainGradient, biasGradient, gradient, src, gain []float32, epsilon float32) {
	width := len(gain)
	gainGradient, biasGradient = gainGradient[:width], biasGradient[:width]
	share, floor := splat(1/float32(width)), splat(epsilon)
	for start := 0; start < len(src); start += width {
		in, from, out := src[start:start+width], gradient[start:start+width], dst[start:start+width]
		mean, inverse := moments(in, share, floor)
		var sum, along vector
		for i := 0; i < width; i += Lanes {
			normal, g := load(in, i).Sub(mean).Mul(inverse), load(from, i)
			g.MulAdd(normal, load(gainGradient, i)).StoreArray(at(gainGradient, i))
			g.Add(load(biasGradient, i)).StoreArray(at(biasGradient, i))
			g = g.Mul(load(gain, i))
			sum, along = sum.Add(g), g.MulAdd(normal, along)
		}
		sum, along = totals(sum).Mul(share), totals(along).Mul(share)
		for i := 0; i < width; i += Lanes {
			normal := load(in, i).Sub(mean).Mul(inverse)
			load(from, i).Mul(load(gain, i)).Sub(normal.MulAdd(along, sum)).Mul(inverse).StoreArray(at(out, i))
		}
	}
	archsimd.ClearAVXUpperBits()
}
