package tensor_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"anuvad/engine/tensor"
	. "anuvad/engine/tensor/tensortest"
)

// learn ends each prediction with the next of some operations, so that they can differ without dropout.
func (r *rig) learn(t T, alpha float64, ops ...operation) (gradient []float32, loss float64) {
	gradient = GradientIn(t, r.set, tensor.Lesson{LossWeight: 0.5, Smoothing: r.smoothing, RDrop: alpha}, func(s *tensor.Scope) {
		s.Record()
		loss = Wait(t, s.Learn(func() tensor.Tensor {
			op := ops[0]
			ops = ops[1:]
			return r.apply(s, op)
		}, r.output, r.targets))
	})
	return gradient, loss
}

func TestRDropAgreesWithThePlainComposition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows, classes := rapid.SampledFrom([]int{2, 7, 151}).Draw(t, "rows"), rapid.SampledFrom([]int{5, 64, 67, 301}).Draw(t, "classes")
		backend, alpha := rapid.SampledFrom(Backends(t)).Draw(t, "backend"), rapid.SampledFrom([]float64{0.5, 5}).Draw(t, "alpha")
		reference, r := newRig(t, Reference, rows, 2, 8, classes), newRig(t, backend, rows, 2, 8, classes)
		r.smoothing = rapid.SampledFrom([]float64{0, 0.3}).Draw(t, "smoothing")
		reference.smoothing = r.smoothing
		wantGradient, wantLoss := reference.learn(t, alpha, operations["linear"], operations["layer norm"])
		gradient, loss := r.learn(t, alpha, operations["linear"], operations["layer norm"])
		Agree(t, "loss", []float32{float32(loss)}, []float32{float32(wantLoss)}, Tolerance(backend)/5)
		for _, p := range []*tensor.Parameter{r.input, r.layer.Weight, r.norm.Weight, r.output.Weight, r.output.Bias} {
			Agree(t, "gradient of "+p.Name, p.Of(gradient), p.Of(wantGradient), Tolerance(backend))
		}
	})
}

func TestRDropActsOnlyWhereThePassesDiffer(t *testing.T) {
	dropout := func(_ *rig, x tensor.Tensor) tensor.Tensor { return x.Dropout(0.3) }
	for _, backend := range slices.DeleteFunc(append(Backends(t), Reference), func(b tensor.Backend) bool { return b.BF16 }) {
		r, same := newRig(t, backend, 20, 2, 8, 67), operations["linear"]
		once, wantLoss := r.learn(t, 0, same)
		twice, loss := r.learn(t, 5, same, same)
		Agree(t, "gradient and loss", append(twice, float32(loss)), append(once, float32(wantLoss)), 1e-4)
		weak, _ := r.learn(t, 1e-9, dropout, dropout)
		if strong, _ := r.learn(t, 5, dropout, dropout); tensor.RelativeError(strong, weak) < 0.1 {
			t.Errorf("%+v: the two passes had the same dropout", backend)
		}
	}
}
