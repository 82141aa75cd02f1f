package transformer

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"anuvad/engine/search"
	"anuvad/engine/tensor"
	. "anuvad/engine/tensor/tensortest"
)

// geometricMean is the log-probability of the targets under the normalised geometric mean of the models' distributions.
func geometricMean(t *testing.T, models []*Model, pairs []Pair) (sum float64) {
	logSumExp := func(row []float64) (total float64) {
		for _, value := range row {
			total += math.Exp(value)
		}
		return math.Log(total)
	}
	wanted, entries := models[0].predicted(pairs), small.Vocabulary
	mean := make([]float64, len(wanted)*entries)
	for _, m := range models {
		for i, logit := range m.logits(t, pairs) {
			mean[i] += float64(logit) / float64(len(models))
		}
	}
	for i, piece := range wanted {
		sum += mean[i*entries+int(piece)] - logSumExp(mean[i*entries:][:entries])
	}
	return sum
}

func TestAnEnsembleScoresAndSearchesByItsMembersGeometricMean(t *testing.T) {
	other, pairs := small, randomPairs(3, small.Vocabulary)
	other.Width, other.Layers, other.PreNorm, other.Tied = 32, 1, true, true
	members := func(backend tensor.Backend) []*Model {
		return []*Model{newModel(t, small, Tags{}, backend), newModel(t, other, Tags{}, backend)}
	}
	reference, none := members(Reference), make([]bool, small.Vocabulary)
	for _, backend := range append(Backends(t), Reference) {
		e, err := NewEnsemble(members(backend))
		Must(t, err)
		t.Cleanup(e.Close)
		agree := func(what string, got, want float64) {
			Agree(t, fmt.Sprint(what, backend), []float32{float32(got)}, []float32{float32(want)}, Tolerance(backend)/5)
		}
		Must(t, backend.Run(func(s *tensor.Scope) {
			agree("loss", -Wait(t, e.Loss(s, pairs)), geometricMean(t, reference, pairs))
			settings := search.Settings{Beam: 3, MaxPieces: 4, Start: small.Start, End: small.End, BannedFirst: slices.Clone(none), Banned: slices.Repeat([]bool{true}, len(none))}
			settings.BannedFirst[small.End], settings.Banned[small.End] = true, false // one piece, and then the end
			all := search.Ensemble{Scope: s, Output: e.Output}
			for _, m := range e.members {
				all.Members = append(all.Members, m.Begin(s, pairs, len(pairs)*settings.Beam*settings.MaxPieces))
			}
			for i, found := range search.Run(s, all, make([][]int32, len(pairs)), settings) {
				for _, h := range found {
					agree("hypothesis", h.LogProbability, geometricMean(t, reference, []Pair{{Source: pairs[i].Source, Target: h.Pieces}}))
				}
			}
		}))
	}
}
