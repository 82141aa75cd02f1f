package layers

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"anuvad/engine/tensor"
	"anuvad/engine/weights"
)

const batchNormEpsilon = 1e-5

// Pretrained declares layers whose values are in a file. The first fault is kept for Load to return, so that
// declarations need no checks between them.
type Pretrained struct {
	file  *weights.File
	set   *tensor.Parameters
	fills []func(values []float32)
	err   error
}

// NewPretrained starts a model of the file's layers.
func NewPretrained(file *weights.File) *Pretrained {
	return &Pretrained{file: file, set: new(tensor.Parameters)}
}

// Has reports whether the file has a layer.
func (p *Pretrained) Has(layer string) bool { return p.file.Shape(layer+".weight") != nil }

// Outputs is the first size of a layer's weight, or 0 if there is no such layer.
func (p *Pretrained) Outputs(layer string) int { return append(p.file.Shape(layer+".weight"), 0)[0] }

func (p *Pretrained) require(name string, shape ...int) {
	switch found := p.file.Shape(name); {
	case p.err != nil:
	case found == nil:
		p.err = fmt.Errorf("%s has no %s, so it is of another model", p.file.Path, name)
	case !slices.Equal(found, shape):
		p.err = fmt.Errorf("%s has a %s of shape %v and not %v, so it is of another model", p.file.Path, name, found, shape)
	}
}

func (p *Pretrained) read(name string) []float32 {
	values, err := p.file.Floats(name)
	p.err = cmp.Or(p.err, err)
	return values
}

// Array declares a parameter that is the file's as it stands.
func (p *Pretrained) Array(name string, shape ...int) *tensor.Parameter {
	p.require(name, shape...)
	parameter := p.set.Declare(name, tensor.Start{}, shape...)
	p.fills = append(p.fills, func(values []float32) { copy(parameter.Of(values), p.read(name)) })
	return parameter
}

// Linear declares a linear layer.
func (p *Pretrained) Linear(name string, inputs, outputs int) tensor.Affine {
	return tensor.Affine{Weight: p.Array(name+".weight", outputs, inputs), Bias: p.Array(name+".bias", outputs)}
}

// Norm declares a layer norm.
func (p *Pretrained) Norm(name string, width int) tensor.Affine {
	return tensor.Affine{Weight: p.Array(name+".weight", width), Bias: p.Array(name+".bias", width)}
}

// Convolution declares one, with the batch norm that follows it folded in. If norm is "", it has a bias instead.
func (p *Pretrained) Convolution(name, norm string, inputs, side, stride int) tensor.Convolution {
	outputs := p.Outputs(name)
	p.require(name+".weight", outputs, inputs, side, side)
	c := tensor.Convolution{Stride: stride}
	c.Weight = p.set.Declare(name+".weight", tensor.Start{}, outputs, side, side, inputs)
	p.fills = append(p.fills, func(values []float32) { channelsLast(c.Weight.Of(values), p.read(name+".weight"), inputs, side*side) })
	if norm == "" {
		c.Bias = p.Array(name+".bias", outputs)
		return c
	}
	c.Bias = p.Array(norm+".bias", outputs)
	for _, part := range []string{".weight", ".running_mean", ".running_var"} {
		p.require(norm+part, outputs)
	}
	p.fills = append(p.fills, func(values []float32) { p.fold(norm, c.Weight.Of(values), c.Bias.Of(values)) })
	return c
}

// channelsLast turns [outputs, inputs, cells] into [outputs, cells, inputs].
func channelsLast(to, from []float32, inputs, cells int) {
	for filter := range slices.Chunk(from, inputs*cells) {
		for cell := range cells {
			for input := range inputs {
				to[input] = filter[input*cells+cell]
			}
			to = to[inputs:]
		}
	}
}

func (p *Pretrained) fold(norm string, weight, bias []float32) {
	gains, means, variances := p.read(norm+".weight"), p.read(norm+".running_mean"), p.read(norm+".running_var")
	for output := 0; output < len(bias) && p.err == nil; output++ {
		scale := gains[output] / float32(math.Sqrt(float64(variances[output])+batchNormEpsilon))
		bias[output] -= means[output] * scale
		filter := weight[output*len(weight)/len(bias):][:len(weight)/len(bias)]
		for i := range filter {
			filter[i] *= scale
		}
	}
}

// Load reads all that has been declared. The caller must Close the set.
func (p *Pretrained) Load(backend tensor.Backend) (*tensor.Parameters, error) {
	if p.err != nil {
		return nil, p.err
	}
	if err := p.set.Allocate(backend); err != nil {
		return nil, err
	}
	err := p.set.Edit(func(values []float32) error {
		for _, fill := range p.fills {
			fill(values)
		}
		return p.err
	})
	if err != nil {
		p.set.Close()
		return nil, err
	}
	return p.set, nil
}
