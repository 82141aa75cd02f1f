package worker

import (
	"math/rand/v2"

	"anuvad/engine/subword"
	"anuvad/engine/tensor"
	"anuvad/engine/train"
	"anuvad/models/transformer"
)

// sampler is nil unless the recipe has training cut its text anew at each step.
func (s *system) sampler() *subword.Sampler {
	switch settings := s.recipe.Train; {
	case settings.UnigramAlpha > 0:
		return s.vocabulary.Unigram(settings.UnigramAlpha)
	case settings.BPEDropout > 0:
		return s.vocabulary.BPEDropout(settings.BPEDropout)
	}
	return nil
}

// variation is subword sampling, or nil. A side that would grow too long for the model keeps its pieces.
func (e *examples) variation() train.Variation {
	s, sampler := e.system, e.system.sampler()
	if sampler == nil {
		return nil
	}
	recut := func(pieces []int32, random *rand.Rand) []int32 {
		if drawn := sampler.Recut(pieces, random); s.fits(drawn, nil) {
			return drawn
		}
		return pieces
	}
	return func(chosen []int, random *rand.Rand) (train.Task, error) {
		batch, seed, threads := recutBatch{s, make([]transformer.Pair, len(chosen))}, random.Uint64(), s.backend.Threads
		return batch, s.backend.Spread(threads, func(thread int) error {
			random := rand.New(rand.NewPCG(seed, uint64(thread)))
			for i := thread; i < len(chosen); i += threads {
				pair, err := e.pair(chosen[i])
				if err != nil {
					return err
				}
				if s.eye == nil {
					pair.Source = recut(pair.Source, random)
				}
				if s.recipe.Train.SampledSides == "both" {
					pair.Target = recut(pair.Target, random)
				}
				batch.pairs[i] = pair
			}
			return nil
		})
	}
}

// recutBatch is the pairs of one step, as a task.
type recutBatch struct {
	system *system
	pairs  []transformer.Pair
}

func (b recutBatch) Size(i int) (pieces, predicted int) {
	return b.system.size(len(b.pairs[i].Source), len(b.pairs[i].Target))
}

func (b recutBatch) Loss(s *tensor.Scope, chosen []int) tensor.Later {
	pairs := make([]transformer.Pair, len(chosen))
	for i, place := range chosen {
		pairs[i] = b.pairs[place]
	}
	return b.system.model.loss(s, pairs)
}
