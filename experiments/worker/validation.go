package worker

import (
	"errors"
	"fmt"

	"anuvad/engine/tensor"
	"anuvad/engine/train"
	"anuvad/experiments/corpus"
	"anuvad/experiments/metrics"
	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
)

// sampleCount is how many dev sentences each validation records, or one a direction where that is more.
const sampleCount = 4

type devSet struct {
	direction  corpus.Direction
	sources    []string
	references [][]string
}

func loadDev(resolved recipe.Resolved) (sets []devSet, err error) {
	for _, d := range resolved.Directions {
		set, err := resolved.Load(corpus.Dev, d)
		if err != nil {
			return nil, err
		}
		if len(set.Rows) > 0 {
			sets = append(sets, devSet{d, set.Sources(), set.References()})
		}
	}
	return sets, nil
}

// validator scores the present weights on the dev sets.
type validator struct {
	sets     []devSet
	examples *examples
	tooLong  int // pairs that count in BLEU but not in the loss
}

func newValidator(s *system, sets []devSet) (*validator, error) {
	v := &validator{sets: sets, examples: &examples{system: s}}
	for _, set := range sets {
		for i, source := range set.sources {
			if !v.examples.add(set.direction, source, set.references[0][i]) {
				v.tooLong++
			}
		}
	}
	if len(v.examples.index) == 0 {
		return nil, errors.New("no dev pair is usable: give the recipe a dev set whose sentences fit model.positions")
	}
	return v, nil
}

func (v *validator) score() (scores run.Scores, samples []run.Sample, err error) {
	s := v.examples.system
	loss, err := train.Evaluate(v.examples, len(v.examples.index), s.backend)
	if err != nil {
		return scores, nil, err
	}
	if !loss.Finite() {
		return scores, nil, fmt.Errorf("the dev loss is %w", tensor.ErrNotFinite)
	}
	scores = run.Scores{DevPerplexity: loss.Perplexity(), LossPerChar: loss.Loss / float64(v.examples.characters), BLEU: map[string]float64{}}
	for _, set := range v.sets {
		outputs, err := s.translateText(set.direction, set.sources)
		if err != nil {
			return scores, nil, err
		}
		stats, err := metrics.Scorer{}.Measure(outputs, set.references...)
		if err != nil {
			return scores, nil, err
		}
		scores.BLEU[set.direction.String()] = stats.Score()
		scores.DevBLEU += stats.Score() / float64(len(v.sets))
		scores.LengthRatio += stats.BLEUParts().LengthRatio() / float64(len(v.sets))
		scores.Looping += metrics.CountLoops(outputs, set.references...)
		count := min(max(1, sampleCount/len(v.sets)), len(outputs))
		for n := range count {
			i := (2*n + 1) * len(outputs) / (2 * count)
			samples = append(samples, run.Sample{Direction: set.direction.String(), Source: set.sources[i],
				Reference: set.references[0][i], Output: outputs[i]})
		}
	}
	return scores, samples, nil
}
