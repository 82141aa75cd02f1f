package tensor

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"anuvad/engine/cuda"
)

// Using returns the backend with a GPU's own kernels, if they train a small model as libtorch does on the CPU.
// Otherwise it leaves the device to libtorch alone, and Slowed says why.
func (b Backend) Using(runner cuda.Runner) Backend {
	fused := b
	fused.GPU = runner
	want, err := trial(Backend{Device: CPU, Threads: 1, Plain: true})
	if err != nil {
		return b.slowed(err)
	}
	got, err := trial(fused)
	if err != nil {
		return b.slowed(err)
	}
	tolerance := 1e-3
	if b.BF16 {
		tolerance = 0.1
	}
	if relative := RelativeError(got, want); !(relative <= tolerance) {
		return b.slowed(fmt.Errorf("a trial's gradient was off by %.2g of its size", relative))
	}
	return fused
}

func (b Backend) slowed(why error) Backend {
	b.Plain, b.Slowed = true, fmt.Errorf("%s computes with libtorch alone, which is slower, as anuvad's kernels failed there: %w", b.Device, why)
	return b
}

// RelativeError is by Euclidean norm.
func RelativeError(got, want []float32) float64 {
	var difference, size float64
	for i, value := range want {
		difference += math.Pow(float64(got[i])-float64(value), 2)
		size += math.Pow(float64(value), 2)
	}
	return math.Sqrt(difference / size)
}

// trial returns the gradient of a second step, which depends on the first's update and on the replay of its graph.
func trial(b Backend) ([]float32, error) {
	const entries, width, heads, rate = 24, 32, 2, 0.03
	set := new(Parameters)
	affine := func(name string, outputs int) Affine {
		return Affine{set.Declare(name, Start{Spread: 0.3}, outputs, width), set.Declare(name+" bias", Start{Spread: 0.3}, outputs)}
	}
	table, keys, output := set.Declare("table", Start{Spread: 1}, entries, width), affine("keys", 2*width), affine("output", entries)
	norm := Affine{set.Declare("gain", Start{Centre: 1, Spread: 0.3}, width), set.Declare("shift", Start{Spread: 0.3}, width)}
	if err := set.Allocate(b); err != nil {
		return nil, err
	}
	defer set.Close()
	adam, err := NewAdam(set)
	if err != nil {
		return nil, err
	}
	defer adam.Close()
	learn := func(rows, targets []int32) error {
		return b.Teach(Lesson{Gradients: adam.Gradients[0], LossWeight: 1}, func(s *Scope) {
			s.Record()
			var layout Layout
			layout.AddCausal([]int32{0, 1, 2, 3, 4, 5})
			x := s.Embed(Lookup{table, rows, 1}).ReluDropout(0)
			_, err := x.AddAndNorm(x.Attend(x.Linear(keys), &layout, heads, 0), 0, norm).CrossEntropy(output, targets)()
			check(err)
		})
	}
	first, second := []int32{3, 1, 4, 1, 5, 9}, []int32{9, 3, 3, 20, 4, 1}
	if err := errors.Join(set.Initialise(1), learn(first, second), adam.Update(1, rate, 1)(), learn(second, first)); err != nil {
		return nil, err
	}
	values, err := adam.Gradients[0].Values()
	return slices.Clone(values), err
}
