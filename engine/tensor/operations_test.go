package tensor_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"anuvad/engine/tensor"
	. "anuvad/engine/tensor/tensortest"
)

// rig feeds an operation from a parameter and ends it in a loss, so that its input's gradient can be read too.
type rig struct {
	set                 *tensor.Parameters
	input               *tensor.Parameter
	layer, wide, output tensor.Affine
	norm                tensor.Affine
	rows, targets       []int32
	heads               int
	smoothing           float64
	scope               *tensor.Scope
}

type operation func(r *rig, x tensor.Tensor) tensor.Tensor

func newRig(t T, backend tensor.Backend, rows, heads, size, classes int) *rig {
	r, width := &rig{set: new(tensor.Parameters), heads: heads}, heads*size
	affine := func(name string, outputs int) tensor.Affine {
		return tensor.Affine{Weight: r.set.Declare(name, tensor.Start{Spread: 2 / math.Sqrt(float64(width))}, outputs, width),
			Bias: r.set.Declare(name+" bias", tensor.Start{Spread: 1}, outputs)}
	}
	r.input = r.set.Declare("input", tensor.Start{Spread: 1}, rows, width)
	r.layer, r.wide, r.output = affine("layer", width), affine("wide", 2*width), affine("output", classes)
	r.norm = tensor.Affine{Weight: r.set.Declare("gain", tensor.Start{Centre: 1, Spread: 0.5}, width),
		Bias: r.set.Declare("shift", tensor.Start{Spread: 1}, width)}
	for i := range int32(rows) {
		r.rows, r.targets = append(r.rows, i), append(r.targets, i*7%int32(classes))
	}
	Allocate(t, r.set, backend, 1)
	return r
}

func (r *rig) apply(s *tensor.Scope, op operation) tensor.Tensor {
	r.scope = s
	return op(r, s.Embed(tensor.Lookup{Table: r.input, Rows: r.rows, Scale: 1}))
}

func (r *rig) run(t T, op operation) (output, gradient []float32, loss float64) {
	Must(t, r.set.Backend().Run(func(s *tensor.Scope) { output = r.apply(s, op).Floats() }))
	gradient = GradientIn(t, r.set, tensor.Lesson{LossWeight: 0.5, Smoothing: r.smoothing}, func(s *tensor.Scope) {
		s.Record()
		loss = Wait(t, r.apply(s, op).CrossEntropy(r.output, r.targets))
	})
	return output, gradient, loss
}

func attend(rate float64) operation {
	return func(r *rig, x tensor.Tensor) tensor.Tensor {
		var layout tensor.Layout
		causal := min(len(r.rows)/2+1, 11)
		layout.AddCausal(r.rows[:causal])
		for rest := range slices.Chunk(r.rows[causal:], 5) {
			layout.Add(len(rest), []int32{rest[0], 0, int32(len(r.rows) / 3)})
		}
		return x.Attend(x.Linear(r.wide), &layout, r.heads, rate)
	}
}

var operations = map[string]operation{
	"embed": func(r *rig, x tensor.Tensor) tensor.Tensor {
		repeated := tensor.Lookup{Table: r.input, Rows: make([]int32, len(r.rows)), Scale: 0.5}
		return x.AddAndNorm(r.scope.Embed(repeated, tensor.Lookup{Table: r.input, Rows: r.rows, Scale: 2}), 0, r.norm)
	},
	"linear":     func(r *rig, x tensor.Tensor) tensor.Tensor { return x.Linear(r.layer) },
	"layer norm": func(r *rig, x tensor.Tensor) tensor.Tensor { return x.LayerNorm(r.norm) },
	"pre-norm":   func(r *rig, x tensor.Tensor) tensor.Tensor { return x.AddDropped(x.LayerNorm(r.norm).Gelu(), 0) },
	"attend":     attend(0),
	"long attend": func(r *rig, x tensor.Tensor) tensor.Tensor {
		var layout tensor.Layout
		layout.AddCausal(r.rows)
		return x.Attend(x.Linear(r.wide), &layout, r.heads, 0)
	},
	"residual": func(r *rig, x tensor.Tensor) tensor.Tensor {
		return x.AddAndNorm(x.Linear(r.layer), 0, r.norm).AddAndNorm(x.Linear(r.layer), 0, r.norm)
	},
}

func TestEveryBackendAgreesWithThePlainComposition(t *testing.T) {
	for name, op := range operations {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			rows, heads := rapid.SampledFrom([]int{2, 5, 6, 7, 13, 150}).Draw(t, "rows"), rapid.SampledFrom([]int{1, 3, 8, 12}).Draw(t, "heads")
			size, classes := rapid.SampledFrom([]int{5, 8, 24}).Draw(t, "head size"), rapid.SampledFrom([]int{5, 64, 67, 601}).Draw(t, "classes")
			backend := rapid.SampledFrom(Backends(t)).Draw(t, "backend")
			reference, r := newRig(t, Reference, rows, heads, size, classes), newRig(t, backend, rows, heads, size, classes)
			r.smoothing = rapid.SampledFrom([]float64{0, 0.3}).Draw(t, "smoothing")
			reference.smoothing = r.smoothing
			wantOutput, wantGradient, wantLoss := reference.run(t, op)
			output, gradient, loss := r.run(t, op)
			Agree(t, "output", output, wantOutput, Tolerance(backend)/5)
			Agree(t, "loss", []float32{float32(loss)}, []float32{float32(wantLoss)}, Tolerance(backend)/5)
			for _, p := range r.set.All {
				if want := p.Of(wantGradient); slices.Max(want) > 0 {
					Agree(t, "gradient of "+p.Name, p.Of(gradient), want, Tolerance(backend))
				}
			}
		}))
	}
}

func TestWideProductsSpanTasksAndDepths(t *testing.T) {
	wantOutput, wantGradient, _ := newRig(t, Reference, 401, 5, 56, 531).run(t, operations["linear"])
	for _, backend := range slices.DeleteFunc(Backends(t), func(b tensor.Backend) bool { return b.Team == 0 }) {
		output, gradient, _ := newRig(t, backend, 401, 5, 56, 531).run(t, operations["linear"])
		Agree(t, "output", output, wantOutput, Tolerance(backend)/5)
		Agree(t, "gradient", gradient, wantGradient, Tolerance(backend)/5)
	}
}

// The masks differ between backends, so each is checked against its own finite differences.
func TestDropoutGradientsFollowTheirMasks(t *testing.T) {
	for name, op := range map[string]operation{
		"dropout":  func(_ *rig, x tensor.Tensor) tensor.Tensor { return x.Dropout(0.4) },
		"relu":     func(_ *rig, x tensor.Tensor) tensor.Tensor { return x.ReluDropout(0.4) },
		"pre-norm": func(r *rig, x tensor.Tensor) tensor.Tensor { return x.AddDropped(x.Linear(r.layer), 0.4) },
		"attend":   attend(0.4),
		"residual": func(r *rig, x tensor.Tensor) tensor.Tensor { return x.AddAndNorm(x.Linear(r.layer), 0.4, r.norm) },
	} {
		for _, backend := range slices.DeleteFunc(append(Backends(t), Reference), func(b tensor.Backend) bool { return b.BF16 }) {
			r := newRig(t, backend, 14, 12, 8, 9)
			_, gradient, _ := r.run(t, op)
			const step = 1e-3
			var squares float64
			for _, g := range r.input.Of(gradient) {
				squares += float64(g * g)
			}
			lossAfter := func(move float32) float64 {
				Must(t, r.set.Edit(func(values []float32) error {
					for i, g := range r.input.Of(gradient) {
						r.input.Of(values)[i] += move * g
					}
					return nil
				}))
				_, _, loss := r.run(t, op)
				return loss
			}
			slope := 0.5 * (lossAfter(step) - lossAfter(-2*step)) / (2 * step)
			Agree(t, fmt.Sprint(name, backend), []float32{float32(slope)}, []float32{float32(squares)}, 0.01)
		}
	}
}

// factors reads what a chain of dropouts multiplies by. With an input of zeros, they change nothing but its gradient.
func (r *rig) factors(t T, rates ...float64) []float32 {
	Must(t, r.set.Edit(func(values []float32) error {
		clear(r.input.Of(values))
		return nil
	}))
	_, whole, _ := r.run(t, func(_ *rig, x tensor.Tensor) tensor.Tensor { return x })
	_, thinned, _ := r.run(t, func(_ *rig, x tensor.Tensor) tensor.Tensor {
		for _, rate := range rates {
			x = x.Dropout(rate)
		}
		return x
	})
	factors := r.input.Of(thinned)
	for i, value := range r.input.Of(whole) {
		factors[i] /= value
	}
	return factors
}

func TestDropoutKeepsItsRateWithIndependentMasks(t *testing.T) {
	const rate, width, count = 0.1, 64, 1 << 16
	for _, backend := range slices.DeleteFunc(Backends(t), func(b tensor.Backend) bool { return b.BF16 }) {
		r := newRig(t, backend, count/width, 1, width, 2)
		once, twice := r.factors(t, rate), r.factors(t, rate, rate)
		shares := make([]float64, 4)
		for i, value := range once {
			if value != 0 {
				Agree(t, "kept value", []float32{value}, []float32{1 / (1 - rate)}, 1e-4)
			}
			for j, other := range []float32{value, twice[i], value + once[(i+1)%count], value + once[(i+width)%count]} {
				if other == 0 {
					shares[j] += 1.0 / count
				}
			}
		}
		for j, want := range []float64{rate, 2*rate - rate*rate, rate * rate, rate * rate} {
			if math.Abs(shares[j]-want) > 5*math.Sqrt(want/count) {
				t.Errorf("%+v: shares dropped by one mask, by two, with the next and with the one below: %v", backend, shares)
			}
		}
		Must(t, backend.Run(func(s *tensor.Scope) {
			Agree(t, "outside training", s.FromFloats(once, count/width, width).Dropout(rate).Floats(), once, 0)
		}))
	}
}

func TestLikeliestSkipsBannedEntries(t *testing.T) {
	const rows, classes, count = 150, 1067, 4
	someBanned, oneAllowed := make([]bool, classes), slices.Repeat([]bool{true}, classes)
	for i := range someBanned {
		someBanned[i] = i%2 == 0
	}
	oneAllowed[classes-1] = false
	banned := slices.Repeat([][]bool{someBanned, oneAllowed}, rows/2)
	for _, backend := range append(Backends(t), Reference) {
		r := newRig(t, backend, rows, 2, 8, classes)
		var ids []int32
		var got, logits []float32
		Must(t, backend.Run(func(s *tensor.Scope) {
			x := r.apply(s, operations["linear"])
			logits = x.Linear(r.output).Floats()
			ids, got = x.Likeliest(r.output, banned, count, true)
		}))
		for row := range rows {
			var allowed []float32
			sum := 0.0
			for id, logit := range logits[row*classes:][:classes] {
				if sum += math.Exp(float64(logit)); !banned[row][id] {
					allowed = append(allowed, logit)
				}
			}
			slices.Sort(allowed)
			slices.Reverse(allowed)
			for place, id := range ids[row*count:][:count] {
				logProbability := float64(got[row*count+place])
				if place >= len(allowed) {
					if !math.IsInf(logProbability, -1) {
						t.Fatalf("%+v: a place left over has %g", backend, logProbability)
					}
				} else if banned[row][id] || logits[row*classes+int(id)] != allowed[place] ||
					math.Abs(logProbability-float64(allowed[place])+math.Log(sum)) > 1e-4 {
					t.Fatalf("%+v: row %d has entry %d with %g in place %d", backend, row, id, logProbability, place)
				}
			}
		}
	}
}
