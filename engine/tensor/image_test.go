package tensor_test

import (
	"testing"

	"pgregory.net/rapid"

	"anuvad/engine/tensor"
	. "anuvad/engine/tensor/tensortest"
)

func TestConvolutionsAgreeOnEveryBackend(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		channels := rapid.SampledFrom([]int{3, 8, 16, 72, 136})
		inputs, outputs := channels.Draw(t, "inputs"), channels.Draw(t, "outputs")
		count, height, width := rapid.IntRange(1, 3).Draw(t, "count"), rapid.IntRange(1, 21).Draw(t, "height"), rapid.IntRange(1, 21).Draw(t, "width")
		stride := rapid.SampledFrom([]int{1, 1, 2}).Draw(t, "stride")
		convolve := func(backend tensor.Backend) (values []float32) {
			set, start := new(tensor.Parameters), tensor.Start{Spread: 1}
			images, c := set.Declare("images", start, count, height, width, inputs), tensor.Convolution{Stride: stride}
			c.Weight, c.Bias = set.Declare("weight", start, outputs, 3, 3, inputs), set.Declare("bias", tensor.Start{Centre: 5, Spread: 1}, outputs)
			Allocate(t, set, backend, 1)
			Must(t, backend.Run(func(s *tensor.Scope) { values = s.Frozen(images).ConvolveRelu(c).Cells().Floats() }))
			return values
		}
		want := convolve(Reference)
		for _, backend := range Backends(t) {
			if !backend.BF16 {
				Agree(t, "a convolution", convolve(backend), want, Tolerance(backend))
			}
		}
	})
}

func TestAConvolutionLeavesTheShapeOfItsInput(t *testing.T) {
	set, start := new(tensor.Parameters), tensor.Start{Spread: 1}
	c := tensor.Convolution{Stride: 1}
	c.Weight, c.Bias = set.Declare("weight", start, 8, 3, 3, 16), set.Declare("bias", start, 8)
	backend := tensor.Backend{Device: tensor.CPU, Threads: 1}
	Allocate(t, set, backend, 1)
	Must(t, backend.Run(func(s *tensor.Scope) {
		images := s.Empty(1, 4, 4, 16)
		images.Set(s.Zeros(1))
		if images.ConvolveRelu(c); images.Shape()[3] != 16 {
			t.Errorf("the shape became %v", images.Shape())
		}
	}))
}
