package tensor

import (
	"errors"
	"fmt"
	"maps"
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
	// The kernels are the same in both precisions, and fp32 leaves a fault no rounding to hide in.
	exact := fused
	exact.BF16 = false
	if err == nil {
		err = want.repeatedBy(exact, 1e-3)
	}
	if err == nil && b.BF16 {
		err = want.repeatedBy(fused, 0.1)
	}
	if err != nil {
		return b.slowed(err)
	}
	return fused
}

// outcome holds what a trial computed, by name.
type outcome map[string][]float32

func (want outcome) repeatedBy(b Backend, tolerance float64) error {
	got, err := trial(b)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(want)) {
		if relative := RelativeError(got[name], want[name]); !(relative <= tolerance) {
			return fmt.Errorf("a trial's %s in %s was off by %.2g of its size", name, b.Precision(), relative)
		}
	}
	return nil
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

// trial takes two steps, the second of which depends on the first's update and on the replay of its graph, and then predicts
// and searches.
func trial(b Backend) (outcome, error) {
	// So many entries make a product deep enough to be split, with rows that are not aligned.
	const entries, width, heads, rate = 521, 32, 2, 0.03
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
	states := func(s *Scope, rows []int32) Tensor {
		var layout Layout
		layout.AddCausal([]int32{0, 1, 2, 3, 4, 5})
		x := s.Embed(Lookup{Table: table, Rows: rows, Scale: 1})
		change := x.Gelu()
		x = x.ReluDropout(0).AddDropped(change, 0)
		return x.AddAndNorm(x.Attend(x.Linear(keys), &layout, heads, 0), 0, norm)
	}
	result := outcome{}
	learn := func(rows, targets []int32) error {
		return b.Teach(Lesson{Gradients: adam.Gradients[0], LossWeight: 1}, func(s *Scope) {
			s.Record()
			loss, err := states(s, rows).CrossEntropy(output, targets)()
			check(err)
			result["loss"] = append(result["loss"], float32(loss))
		})
	}
	first, second := []int32{3, 1, 4, 1, 5, 9}, []int32{9, 3, 3, 20, 4, 1}
	if err := errors.Join(set.Initialise(1), learn(first, second), adam.Update(1, rate, 1)(), learn(second, first)); err != nil {
		return nil, err
	}
	values, err := adam.Gradients[0].Values()
	result["gradient"] = slices.Clone(values)
	return result, errors.Join(err, b.Run(func(s *Scope) {
		banned := slices.Repeat([][]bool{make([]bool, entries)}, len(first))
		_, result["prediction"] = states(s, first).Likeliest(output, banned, 2, true)
		if s.KeepsBeams() && !b.BF16 {
			trialSearch(s, table, keys, output, heads)
		}
	}))
}
