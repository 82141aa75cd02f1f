package fasterrcnn

import (
	"math"

	"anuvad/engine/tensor"
)

const bins = 14

// align is the RoIAlign of He et al. (2017), Detectron2's ROIAlignV2, for a box that lies within a map and is measured in
// its cells. Each of bins x bins parts is the mean of a grid of bilinear samples. Both the mean and the interpolation
// treat rows and columns apart, so the whole is two small matrix products, on any device.
func align(features tensor.Tensor, b box) tensor.Tensor {
	shape := features.Shape()
	return features.Resample(binWeights(b.top, b.bottom, shape[1]), binWeights(b.left, b.right, shape[2]))
}

// binWeights says what each cell along one side of a map adds to each bin from start to end.
func binWeights(start, end float64, cells int) tensor.Blend {
	samples := max(1, int(math.Ceil((end-start)/bins))) // in a bin: about one to a cell
	place := func(sample int) float64 {
		// A cell's value lies at its centre, and holds from the outermost centres to the edges.
		return min(max(start+(float64(sample)+0.5)*(end-start)/float64(bins*samples)-0.5, 0), float64(cells-1))
	}
	first := int(place(0))
	count := int(math.Ceil(place(bins*samples-1))) - first + 1
	weights := make([]float32, bins*count)
	for sample := range bins * samples {
		cell, beyond := math.Modf(place(sample))
		nearest := weights[sample/samples*count+int(cell)-first:]
		nearest[0] += float32((1 - beyond) / float64(samples))
		if beyond > 0 {
			nearest[1] += float32(beyond / float64(samples))
		}
	}
	return tensor.Blend{First: first, Count: count, Weights: weights}
}
