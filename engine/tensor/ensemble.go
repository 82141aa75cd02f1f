package tensor

// SideBySide puts the columns of parts one after another. It may not be called after Record.
func (s *Scope) SideBySide(parts []Tensor) Tensor {
	floats := make([]Tensor, len(parts))
	for i, part := range parts {
		floats[i] = part.as(float32Kind)
	}
	return s.concatenate(1, floats)
}

// MeanLayer is the linear layer that gives the mean of some layers' outputs, from their inputs SideBySide. It is a copy
// in a set of its own, which the caller must Close.
func MeanLayer(layers []Affine) (mean Affine, set *Parameters, err error) {
	set = new(Parameters)
	outputs, inputs, share := layers[0].Weight.Shape[0], 0, 1/float32(len(layers))
	for _, layer := range layers {
		inputs += layer.Weight.Shape[1]
	}
	mean = Affine{set.Declare("mean.weight", Start{}, outputs, inputs), set.Declare("mean.bias", Start{}, outputs)}
	if err := set.Allocate(layers[0].Weight.set.Backend()); err != nil {
		return mean, set, err
	}
	return mean, set, set.Edit(func(values []float32) error {
		weight, bias, first := mean.Weight.Of(values), mean.Bias.Of(values), 0
		for _, layer := range layers {
			own, err := layer.Weight.set.Values()
			if err != nil {
				return err
			}
			width := layer.Weight.Shape[1]
			for i, value := range layer.Weight.Of(own) {
				weight[i/width*inputs+first+i%width] = share * value
			}
			for i, value := range layer.Bias.Of(own) {
				bias[i] += share * value
			}
			first += width
		}
		return nil
	})
}
