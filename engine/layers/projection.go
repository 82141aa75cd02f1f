package layers

import (
	"math"
	"strings"

	"anuvad/engine/tensor"
)

// Projection is a linear layer that can be tuned through a product of low rank beside it: LoRA (Hu et al., 2022), with
// alpha equal to the rank.
type Projection struct {
	tensor.Affine
	down, up tensor.Affine
}

// Adapt declares the product in a set of its own. It starts as zero.
func (p *Projection) Adapt(set *tensor.Parameters, rank int) {
	name, outputs, inputs := strings.TrimSuffix(p.Weight.Name, ".weight"), p.Weight.Shape[0], p.Weight.Shape[1]
	p.down = affine(set, name+".down", inputs, rank, tensor.Start{Spread: 1 / math.Sqrt(float64(inputs))}, tensor.Start{})
	p.up = affine(set, name+".up", rank, outputs, tensor.Start{}, tensor.Start{})
	p.down.Bias.Fixed, p.up.Bias.Fixed = true, true
}

// Apply maps [rows, inputs] to [rows, outputs].
func (p *Projection) Apply(x tensor.Tensor) tensor.Tensor {
	if p.down.Weight == nil {
		return x.Linear(p.Affine)
	}
	return x.Linear(p.Affine).AddDropped(x.Linear(p.down).Linear(p.up), 0)
}

// Merge adds the product, whose set has the values adapters, to the layer's weight among weights.
func (p *Projection) Merge(weights, adapters []float32) {
	rank, inputs := p.down.Weight.Shape[0], p.down.Weight.Shape[1]
	weight, down := p.Weight.Of(weights), p.down.Weight.Of(adapters)
	for i, factor := range p.up.Weight.Of(adapters) {
		row := weight[i/rank*inputs:][:inputs]
		for j, value := range down[i%rank*inputs:][:inputs] {
			row[j] += factor * value
		}
	}
}
