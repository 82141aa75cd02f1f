package worker

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"anuvad/engine/tensor"
	"anuvad/engine/train"
	"anuvad/experiments/corpus"
	"anuvad/experiments/metrics"
	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
)

// sampleCount is how many dev sentences each validation records, or one a direction where that is more.
const sampleCount = 4

// heldOut is a split in one direction, with no output yet.
type heldOut struct {
	name      string
	direction corpus.Direction
	run.Split
	inputs []input
	rows   []corpus.Row
}

// loadSplit reads a held-out split, which is empty if the run has no such data.
func loadSplit(resolved recipe.Resolved, name string, d corpus.Direction) (heldOut, error) {
	set, err := resolved.Load(name, d)
	split := heldOut{name: name, direction: d, Source: set.Sources(), Regions: set.Regions, rows: set.Rows}
	for i, row := range set.Rows {
		split.inputs = append(split.inputs, inputOf(row, row.Region(nil)))
		if set.Regions != nil {
			split.inputs[i].region = set.Regions[i]
		}
		if resolved.Model.WritesObjectTags() {
			set.Rows[i].Target, set.Rows[i].More = wanted(resolved.Model, row), nil
		}
	}
	if resolved.Model.ReadsObjectTags() {
		split.Tags = set.Tags()
	}
	if len(set.Rows) > 0 && resolved.Split(name, d)[0].HasReferences() {
		split.References = set.References()
	}
	return split, err
}

func loadDev(resolved recipe.Resolved) (sets []heldOut, err error) {
	for _, d := range resolved.Directions {
		set, err := loadSplit(resolved, corpus.Dev, d)
		if err != nil {
			return nil, err
		}
		if len(set.Source) > 0 {
			sets = append(sets, set)
		}
	}
	return sets, nil
}

// validator scores the present weights on the dev sets.
type validator struct {
	sets       []heldOut
	examples   *examples
	tooLong    int // pairs that count in BLEU but not in the loss
	characters int // of the examples' targets, each with its end
}

func newValidator(s *system, sets []heldOut) (*validator, error) {
	v := &validator{examples: &examples{system: s}}
	for _, whole := range sets {
		set := heldOut{direction: whole.direction, References: make([][]string, len(whole.References))}
		var encoded bytes.Buffer
		pairs := s.newPairWriter(&encoded)
		for i, in := range whole.inputs {
			source := s.read(in)
			if s.eye != nil && len(source) == 0 { // a row with no photo says nothing about the weights
				continue
			}
			set.inputs, set.Source = append(set.inputs, in), append(set.Source, whole.Source[i])
			for j, references := range whole.References {
				set.References[j] = append(set.References[j], references[i])
			}
			target := s.encode(whole.References[0][i])
			if !s.fits(source, target) {
				v.tooLong++
				continue
			}
			if err := pairs.add(source, target); err != nil {
				return nil, err
			}
			v.characters += utf8.RuneCountInString(whole.References[0][i]) + 1
		}
		if err := pairs.finish(); err != nil {
			return nil, err
		}
		if _, err := v.examples.add(set.direction, inMemory(encoded.Bytes())); err != nil {
			return nil, err
		}
		v.sets = append(v.sets, set)
	}
	if v.examples.count == 0 {
		return nil, errors.New("no dev pair is usable: give the recipe a dev set whose sentences fit model.positions")
	}
	return v, nil
}

func (v *validator) score() (scores run.Scores, samples []run.Sample, err error) {
	s := v.examples.system
	loss, err := train.Evaluate(v.examples, v.examples.count, s.backend)
	if err != nil {
		return scores, nil, err
	}
	if !loss.Finite() {
		return scores, nil, fmt.Errorf("the dev loss is %w", tensor.ErrNotFinite)
	}
	scores = run.Scores{DevPerplexity: loss.Perplexity(), LossPerChar: loss.Loss / float64(v.characters), BLEU: map[string]float64{}}
	for _, set := range v.sets {
		outputs, err := s.translateText(set.direction, set.inputs)
		if err != nil {
			return scores, nil, err
		}
		stats, err := metrics.Scorer{}.Measure(outputs, set.References...)
		if err != nil {
			return scores, nil, err
		}
		scores.BLEU[set.direction.String()] = stats.Score()
		scores.DevBLEU += stats.Score() / float64(len(v.sets))
		scores.LengthRatio += stats.BLEUParts().LengthRatio() / float64(len(v.sets))
		scores.Looping += metrics.CountLoops(outputs, set.References...)
		count := min(max(1, sampleCount/len(v.sets)), len(outputs))
		for n := range count {
			i := (2*n + 1) * len(outputs) / (2 * count)
			samples = append(samples, run.Sample{Direction: set.direction.String(), Source: set.Source[i],
				Reference: set.References[0][i], Output: outputs[i]})
		}
	}
	return scores, samples, nil
}
