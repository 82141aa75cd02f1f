// Package layers holds the parts that models are built from. They start from the values that PyTorch gives them
// under Xavier initialisation.
package layers

import (
	"math"

	"anuvad/engine/tensor"
)

func xavier(inputs, outputs int) tensor.Start {
	return tensor.Start{Spread: math.Sqrt(6 / float64(inputs+outputs))}
}

func affine(set *tensor.Parameters, name string, inputs, outputs int, weight, bias tensor.Start) tensor.Affine {
	return tensor.Affine{
		Weight: set.Declare(name+".weight", weight, outputs, inputs),
		Bias:   set.Declare(name+".bias", bias, outputs),
	}
}

// Linear declares a linear layer.
func Linear(set *tensor.Parameters, name string, inputs, outputs int) tensor.Affine {
	return affine(set, name, inputs, outputs, xavier(inputs, outputs), tensor.Start{Spread: 1 / math.Sqrt(float64(inputs))})
}

// Norm declares a layer norm.
func Norm(set *tensor.Parameters, name string, width int) tensor.Affine {
	return tensor.Affine{
		Weight: set.Declare(name+".weight", tensor.Start{Centre: 1}, width),
		Bias:   set.Declare(name+".bias", tensor.Start{}, width),
	}
}

// Embedding declares a table with a row per entry.
func Embedding(set *tensor.Parameters, name string, entries, width int) *tensor.Parameter {
	return set.Declare(name+".weight", xavier(entries, width), entries, width)
}

// FeedForward is two linear layers around a ReLU or a GELU.
type FeedForward struct {
	in, out *Projection
	dropout float64
	gelu    bool
}

// NewFeedForward declares one.
func NewFeedForward(set *tensor.Parameters, name string, width, inner int, dropout float64, gelu bool) FeedForward {
	return FeedForward{&Projection{Affine: Linear(set, name+".in", width, inner)}, &Projection{Affine: Linear(set, name+".out", inner, width)}, dropout, gelu}
}

// Projections lists its linear layers.
func (f FeedForward) Projections() []*Projection { return []*Projection{f.in, f.out} }

// Apply maps [rows, width] to the same shape.
func (f FeedForward) Apply(x tensor.Tensor) tensor.Tensor {
	if f.gelu {
		return f.out.Apply(f.in.Apply(x).Gelu().Dropout(f.dropout))
	}
	return f.out.Apply(f.in.Apply(x).ReluDropout(f.dropout))
}
