package tensor_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"anuvad/engine/tensor"
	. "anuvad/engine/tensor/tensortest"
)

func TestAdamAgreesOnEveryBackendAndRefusesNaN(t *testing.T) {
	moved := func(backend tensor.Backend) []float32 {
		set := new(tensor.Parameters)
		set.Declare("weights", tensor.Start{}, 5003)
		Allocate(t, set, backend, 1)
		adam, err := tensor.NewAdam(set)
		Must(t, err)
		defer adam.Close()
		fill := func(value func(i int) float64) {
			for _, buffer := range adam.Gradients {
				Must(t, buffer.Edit(func(values []float32) error {
					for i := range values {
						values[i] += float32(value(i) / float64(len(adam.Gradients)))
					}
					return nil
				}))
			}
		}
		for step := 1; step <= 4; step++ {
			fill(func(i int) float64 { return math.Sin(float64(i*step)) * math.Pow(10, float64(step-4)) })
			Must(t, adam.Update(step, 0.01, 1)())
		}
		weights := Copy(t, set)
		fill(func(i int) float64 { return math.Sqrt(float64(4000 - i)) })
		if err := adam.Update(5, 0.01, 1)(); !errors.Is(err, tensor.ErrNotFinite) || !slices.Equal(weights, Copy(t, set)) {
			t.Errorf("%+v: a NaN gave %v, or changed the weights", backend, err)
		}
		return weights
	}
	for _, backend := range Backends(t) {
		Agree(t, fmt.Sprint(backend), moved(backend), moved(Reference), 1e-4)
	}
}

func TestWeightDecaySparesFixedParameters(t *testing.T) {
	for _, backend := range append(Backends(t), Reference) {
		set := new(tensor.Parameters)
		learnt, fixed := set.Declare("learnt", tensor.Start{Centre: 2}, 2, 3), set.Declare("fixed", tensor.Start{Centre: 2}, 2, 3)
		fixed.Fixed = true
		Must(t, set.Allocate(backend))
		t.Cleanup(set.Close)
		Must(t, set.Initialise(1))
		adam, err := tensor.NewAdam(set)
		Must(t, err)
		t.Cleanup(adam.Close)
		adam.WeightDecay = 0.5
		Must(t, adam.Update(1, 1, 0)())
		values := Copy(t, set)
		if !slices.Equal(learnt.Of(values), slices.Repeat([]float32{1}, 6)) || !slices.Equal(fixed.Of(values), slices.Repeat([]float32{2}, 6)) {
			t.Errorf("%+v: twos became %v where learnt, and %v where fixed", backend, learnt.Of(values), fixed.Of(values))
		}
	}
}
