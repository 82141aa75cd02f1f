package search

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"anuvad/engine/tensor"
	. "anuvad/engine/tensor/tensortest"
)

const start, end, entries, longest = 0, 1, 4, 4

// table is a model whose logits are a seeded function of the whole history.
type table struct {
	seed      uint64
	scope     *tensor.Scope
	identity  tensor.Affine
	histories [][]int32
}

func (m *table) logProbabilities(history []int32) []float32 {
	key := uint64(1)
	for _, piece := range history {
		key = key*entries + uint64(piece)
	}
	random, values, sum := rand.New(rand.NewPCG(m.seed, key)), make([]float32, entries), 0.0
	for i := range values {
		values[i] = float32(2 * random.NormFloat64())
		sum += math.Exp(float64(values[i]))
	}
	for i := range values {
		values[i] -= float32(math.Log(sum))
	}
	return values
}

func (m *table) Step(parents []int, pieces []int32) (tensor.Tensor, tensor.Affine) {
	var logits []float32
	next := make([][]int32, len(parents))
	for i, parent := range parents {
		next[i] = append(slices.Clone(m.histories[parent]), pieces[i])
		logits = append(logits, m.logProbabilities(next[i])...)
	}
	m.histories = next
	return m.scope.FromFloats(logits, len(parents), entries), m.identity
}

func (m *table) search(t T, beam int, penalty float64, prefixes ...[]int32) (results [][]Hypothesis) {
	set := new(tensor.Parameters)
	m.identity = tensor.Affine{Weight: set.Declare("weight", tensor.Start{}, entries, entries), Bias: set.Declare("bias", tensor.Start{}, entries)}
	Allocate(t, set, Reference, 0)
	Must(t, set.Edit(func(values []float32) error {
		for i := range entries {
			values[i*entries+i] = 1
		}
		return nil
	}))
	banned := []bool{start: true, entries - 1: false}
	Must(t, Reference.Run(func(s *tensor.Scope) {
		m.scope, m.histories = s, make([][]int32, len(prefixes))
		results = Run(s, m, prefixes, Settings{Beam: beam, MaxPieces: longest, LengthPenalty: penalty, Start: start, End: end, Banned: banned, BannedFirst: banned})
	}))
	return results
}

// exhaust returns the best output that continues history, by trying them all.
func (m *table) exhaust(history, prefix []int32, total, penalty float64) (best []int32, bestScore float64) {
	length := len(history) - 1
	if history[length] == end || length == longest {
		if history[length] != end {
			length++
		}
		return slices.DeleteFunc(slices.Clone(history), func(p int32) bool { return p <= end }), total / math.Pow(float64(length), penalty)
	}
	bestScore = math.Inf(-1)
	for piece := int32(end); piece < entries; piece++ {
		if length < len(prefix) && piece != prefix[length] {
			continue
		}
		output, score := m.exhaust(append(history, piece), prefix, total+float64(m.logProbabilities(history)[piece]), penalty)
		if score > bestScore {
			best, bestScore = output, score
		}
	}
	return best, bestScore
}

func TestAWideBeamFindsTheBestOutputAfterEachPrefix(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, penalty := &table{seed: rapid.Uint64().Draw(t, "seed")}, rapid.SampledFrom([]float64{0, 0.6, 1}).Draw(t, "penalty")
		prefixes := [][]int32{nil, {3}, {2, 3}}
		for i, found := range m.search(t, 40, penalty, prefixes...) {
			if want, _ := m.exhaust([]int32{start}, prefixes[i], 0, penalty); !slices.Equal(found[0].Pieces, want) {
				t.Fatalf("after %v: found %v, want %v", prefixes[i], found[0].Pieces, want)
			}
		}
	})
}

func TestABeamOfOneIsGreedy(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, want, ended := &table{seed: rapid.Uint64().Draw(t, "seed")}, []int32{start}, false
		for len(want) <= longest && !ended {
			allowed := m.logProbabilities(want)[end:]
			piece := int32(end + slices.Index(allowed, slices.Max(allowed)))
			if ended = piece == end; !ended {
				want = append(want, piece)
			}
		}
		if found := m.search(t, 1, 1, nil)[0]; len(found) != 1 || !slices.Equal(found[0].Pieces, want[1:]) || found[0].Ended != ended {
			t.Fatalf("found %+v, want %v", found, want[1:])
		}
	})
}
