package transformer

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"anuvad/engine/search"
	"anuvad/engine/tensor"
	. "anuvad/engine/tensor/tensortest"
)

var small = Config{Vocabulary: 203, Positions: 32, Layers: 2, Width: 64, Heads: 4, FeedForward: 96, Start: 1, End: 2}

var tagSetups = []Tags{
	{}, {Source: true, Languages: 3}, {Target: true, Languages: 3}, {Source: true, Target: true, Languages: 3},
	{Source: true, Target: true, AsTokens: true, Languages: 3},
}

func newModel(t *testing.T, c Config, tags Tags, backend tensor.Backend) *Model {
	c.Tags = tags
	m := New(c)
	Allocate(t, m.Parameters, backend, 1)
	return m
}

func randomPairs(count, vocabulary int) (pairs []Pair) {
	random := rand.New(rand.NewPCG(1, 2))
	sentence := func() []int32 {
		pieces := make([]int32, 1+random.IntN(12))
		for i := range pieces {
			pieces[i] = 3 + random.Int32N(int32(vocabulary-3))
		}
		return pieces
	}
	for range count {
		pairs = append(pairs, Pair{sentence(), sentence(), random.Int32N(3), random.Int32N(3)})
	}
	return pairs
}

func (m *Model) logits(t *testing.T, pairs []Pair) (logits []float32) {
	Must(t, m.Parameters.Backend().Run(func(s *tensor.Scope) { logits = m.Logits(s, pairs).Floats() }))
	return logits
}

func (m *Model) loss(t *testing.T, pairs ...Pair) (loss float64) {
	Must(t, m.Parameters.Backend().Run(func(s *tensor.Scope) { loss = Wait(t, m.Loss(s, pairs)) }))
	return loss
}

func TestEveryBackendComputesTheSameModel(t *testing.T) {
	pairs := randomPairs(30, small.Vocabulary)
	gradient := func(m *Model) []float32 {
		return Gradient(t, m.Parameters, 0.01, func(s *tensor.Scope) { m.Loss(s, pairs) })
	}
	for _, tags := range tagSetups {
		reference := newModel(t, small, tags, Reference)
		for _, backend := range Backends(t) {
			m, what := newModel(t, small, tags, backend), fmt.Sprintf("%+v %+v", tags, backend)
			Agree(t, "logits "+what, m.logits(t, pairs), reference.logits(t, pairs), Tolerance(backend)/5)
			Agree(t, "gradient "+what, gradient(m), gradient(reference), Tolerance(backend))
		}
	}
}

func TestRDropIsTheSameWhenRecomputed(t *testing.T) {
	c, pairs := small, randomPairs(10, small.Vocabulary)
	c.Dropout = 0.3
	for _, backend := range Backends(t) {
		m := newModel(t, c, Tags{}, backend)
		gradient := func(alpha float64, recompute bool) []float32 {
			return GradientIn(t, m.Parameters, tensor.Lesson{LossWeight: 0.01, RDrop: alpha, Recompute: recompute}, func(s *tensor.Scope) { m.Loss(s, pairs) })
		}
		want := gradient(5, false)
		if Agree(t, fmt.Sprint("gradient on ", backend), gradient(5, true), want, Tolerance(backend)); tensor.RelativeError(gradient(1e-9, false), want) < 0.1 {
			t.Errorf("%+v: the divergence adds nothing", backend)
		}
	}
}

// The losses are PyTorch's, as the oracle test prints them.
func TestLossEqualsPyTorchs(t *testing.T) {
	pairs, predicted := randomPairs(30, small.Vocabulary), 0
	for _, pair := range pairs {
		predicted += len(pair.Target) + 1
	}
	for i, want := range []float32{5.460275, 5.7050776, 5.711812, 5.7097487, 5.709385} {
		loss := newModel(t, small, tagSetups[i], Reference).loss(t, pairs...) / float64(predicted)
		Agree(t, fmt.Sprint(tagSetups[i]), []float32{float32(loss)}, []float32{want}, 1e-5)
	}
}

func TestOnlyTheTagsOfTheSetupMatter(t *testing.T) {
	pair := Pair{Source: []int32{5, 6}, Target: []int32{7}}
	otherSource, otherTarget := pair, pair
	otherSource.From, otherTarget.To = 1, 1
	for _, tags := range tagSetups {
		m := newModel(t, small, tags, Reference)
		base := m.loss(t, pair)
		if source, target := m.loss(t, otherSource) != base, m.loss(t, otherTarget) != base; source != tags.Source || target != tags.Target {
			t.Errorf("%+v: the source's language matters: %v; the target's: %v", tags, source, target)
		}
	}
}

func TestTheLongestSentenceFits(t *testing.T) {
	for _, tags := range tagSetups {
		m := newModel(t, small, tags, Reference)
		longest := slices.Repeat([]int32{9}, m.Longest())
		if loss := m.loss(t, Pair{Source: longest, Target: longest}); !(loss > 0) {
			t.Errorf("%+v: loss %g", tags, loss)
		}
	}
}

func (m *Model) search(t *testing.T, pairs []Pair, beam int) (results [][]search.Hypothesis) {
	banned := make([]bool, m.Vocabulary)
	settings := search.Settings{Beam: beam, MaxPieces: 9, LengthPenalty: 1, Start: m.Start, End: m.End, Banned: banned, BannedFirst: banned}
	Must(t, m.Parameters.Backend().Run(func(s *tensor.Scope) {
		results = search.Run(s, m.Begin(s, pairs, len(pairs)*beam*settings.MaxPieces), make([][]int32, len(pairs)), settings)
	}))
	return results
}

func TestCachedSearchScoresLikeAFullPassWhateverTheBatch(t *testing.T) {
	tiny := small
	tiny.Vocabulary = 6 // so that some hypotheses end, at different steps
	pairs := randomPairs(7, tiny.Vocabulary)
	for _, backend := range append(Backends(t), Reference) {
		m, ended := newModel(t, tiny, tagSetups[3], backend), 0
		Must(t, m.Parameters.Edit(func(values []float32) error {
			m.output.Bias.Of(values)[m.End] = 3
			return nil
		}))
		for i, found := range m.search(t, pairs, 4) {
			for _, h := range found {
				if pair := pairs[i]; h.Ended {
					pair.Target, ended = h.Pieces, ended+1
					if loss := m.loss(t, pair); math.Abs(loss+h.LogProbability) > Tolerance(backend)*loss {
						t.Errorf("%+v: search gave %v %g, and a full pass %g", backend, h.Pieces, h.LogProbability, -loss)
					}
				}
			}
			if alone := m.search(t, pairs[i:i+1], 4)[0]; !backend.BF16 && !slices.Equal(alone[0].Pieces, found[0].Pieces) {
				t.Errorf("%+v: %v alone, %v in a batch", backend, alone[0].Pieces, found[0].Pieces)
			}
		}
		if ended < len(pairs) {
			t.Fatalf("only %d hypotheses ended", ended)
		}
	}
}
