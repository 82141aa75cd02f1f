package tensor

// Blend makes new rows, or columns, of an image, each as a weighted sum of Count old ones from First on.
type Blend struct {
	First, Count int
	Weights      []float32 // [new, Count]
}

// Resample blends one image's rows and then its columns, and returns one image.
func (t Tensor) Resample(rows, columns Blend) Tensor {
	s, channels := t.scope, t.Shape()[3]
	weights := func(b Blend) Tensor { return s.FromFloats(b.Weights, len(b.Weights)/b.Count, b.Count) }
	return s.Only(func() Tensor {
		// The products are in float32, since oneDNN would compile one in bf16 for every size of part.
		part := t.narrow(1, rows.First, rows.Count).narrow(2, columns.First, columns.Count).as(float32Kind)
		down := weights(rows).matmul(part.reshape(rows.Count, -1)).reshape(1, -1, columns.Count, channels)
		return weights(columns).matmul(down).factor()
	})
}

// MeanCell returns the mean of each image's cells as activations, [count, channels].
func (t Tensor) MeanCell() Tensor {
	shape := t.Shape()
	return t.sum(1, 2).scale(1 / float64(shape[1]*shape[2]))
}
