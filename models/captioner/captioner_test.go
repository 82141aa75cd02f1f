package captioner

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"anuvad/engine/search"
	"anuvad/engine/tensor"
	. "anuvad/engine/tensor/tensortest"
)

var small = Config{Vocabulary: 53, Cells: 4, Channels: 16, Layers: 2, Width: 32, Alpha: 0.66, Fused: true, Start: 1, End: 2}

var half = small.Cells * small.Channels

func newModel(t *testing.T, c Config, backend tensor.Backend) *Model {
	m := New(c)
	Allocate(t, m.Parameters, backend, 1)
	Must(t, m.Centre(randomExamples(9)))
	return m
}

func randomExamples(count int) (examples []Example) {
	random := rand.New(rand.NewPCG(1, 2))
	for range count {
		values, caption := make([]float32, 2*half), make([]int32, 1+random.IntN(8))
		for i := range values {
			values[i] = random.Float32()
		}
		for i := range caption {
			caption[i] = 3 + random.Int32N(int32(small.Vocabulary-3))
		}
		examples = append(examples, Example{NewFeatures(values), caption})
	}
	return examples
}

func (m *Model) loss(t *testing.T, examples ...Example) (loss float64) {
	Must(t, m.Parameters.Backend().Run(func(s *tensor.Scope) { loss = Wait(t, m.Loss(s, examples)) }))
	return loss
}

func (m *Model) gradient(t *testing.T, examples []Example) []float32 {
	return Gradient(t, m.Parameters, 1, func(s *tensor.Scope) { m.Loss(s, examples) })
}

func TestEveryBackendComputesTheSameModel(t *testing.T) {
	examples := randomExamples(20)
	want := newModel(t, small, Reference).gradient(t, examples)
	for _, backend := range Backends(t) {
		Agree(t, fmt.Sprint(backend), newModel(t, small, backend).gradient(t, examples), want, Tolerance(backend))
	}
}

func TestSearchGivesEachCaptionTheProbabilityThatTrainingWould(t *testing.T) {
	m, examples := newModel(t, small, tensor.Backend{Device: tensor.CPU, Threads: 1}), randomExamples(5)
	Must(t, m.Parameters.Edit(func(values []float32) error {
		m.output.Bias.Of(values)[small.End] += 3 // so that captions end
		return nil
	}))
	banned, noEnd := make([]bool, small.Vocabulary), make([]bool, small.Vocabulary)
	noEnd[small.End] = true
	var prefixes [][]int32
	for _, example := range examples {
		prefixes = append(prefixes, example.Caption)
	}
	settings := search.Settings{Beam: 5, MaxPieces: 40, LengthPenalty: 1, Start: small.Start, End: small.End, Banned: banned, BannedFirst: noEnd}
	var found [][]search.Hypothesis
	Must(t, m.Parameters.Backend().Run(func(s *tensor.Scope) {
		found = search.Run(s, m.Begin(s, examples, len(examples)*settings.Beam), prefixes, settings)
	}))
	var ended []Example
	var total float64
	for i, hypotheses := range found {
		for _, h := range hypotheses {
			if h.Ended {
				ended, total = append(ended, Example{examples[i].Features, h.Pieces}), total-h.LogProbability
			}
		}
	}
	if len(ended) < 2*len(examples) {
		t.Fatalf("only %d captions ended", len(ended))
	}
	Agree(t, "loss", []float32{float32(m.loss(t, ended...))}, []float32{float32(total)}, 1e-5)
}

func TestWithAnAlphaOfOneOnlyTheRegionCounts(t *testing.T) {
	examples := randomExamples(2)
	copy(examples[1].Features[:half], examples[0].Features)
	examples[1].Caption = examples[0].Caption
	for alpha, same := range map[float64]bool{1: true, 0.66: false} {
		c := small
		c.Alpha = alpha
		if m := newModel(t, c, Reference); (m.loss(t, examples[0]) == m.loss(t, examples[1])) != same {
			t.Errorf("alpha %v: the same region in two pictures should give the same loss: %v", alpha, same)
		}
	}
}
