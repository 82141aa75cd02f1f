package curvefile

import (
	"maps"
	"slices"

	"anuvad/experiments/run"
)

// A measure is one quantity that runs log.
type measure struct {
	column string // in CSV, as events.jsonl names it
	tag    string // in TensorBoard, which groups by what comes before the slash
	of     func(moment) (value float64, measured bool)
}

func ofTraining(column, tag string, value func(run.Point) float64) measure {
	return measure{column, tag, func(m moment) (float64, bool) { return value(m.Point), value(m.Point) != 0 }}
}

func ofValidation(column, tag string, value func(*run.Scores) float64) measure {
	return measure{column, tag, func(m moment) (float64, bool) {
		if m.Scores == nil {
			return 0, false
		}
		return value(m.Scores), true
	}}
}

// unlessZero is for a measure that is logged as zero when it is not finite.
func (m measure) unlessZero() measure {
	return measure{m.column, m.tag, func(at moment) (float64, bool) {
		value, _ := m.of(at)
		return value, value != 0
	}}
}

var (
	trainPerplexity = ofTraining("train_perplexity", "train/perplexity", func(p run.Point) float64 { return p.TrainPerplexity })
	learningRate    = ofTraining("learning_rate", "train/learning_rate", func(p run.Point) float64 { return p.LearningRate })
	speed           = ofTraining("tokens_per_s", "machine/tokens_per_s", func(p run.Point) float64 { return p.TokensPerS })
	memory          = ofTraining("memory_mb", "machine/memory_mb", func(p run.Point) float64 { return p.MemoryMB })
	devPerplexity   = ofValidation("dev_perplexity", "dev/perplexity", func(s *run.Scores) float64 { return s.DevPerplexity }).unlessZero()
	lossPerChar     = ofValidation("dev_loss_per_char", "dev/loss_per_char", func(s *run.Scores) float64 { return s.LossPerChar }).unlessZero()
	meanBLEU        = ofValidation("dev_bleu", "dev/bleu", func(s *run.Scores) float64 { return s.DevBLEU })
	lengthRatio     = ofValidation("length_ratio", "dev/length_ratio", func(s *run.Scores) float64 { return s.LengthRatio })
	looping         = ofValidation("looping", "dev/looping", func(s *run.Scores) float64 { return float64(s.Looping) })
)

func bleuIn(direction string) measure {
	return measure{"bleu_" + direction, "bleu/" + direction, func(m moment) (float64, bool) {
		if m.Scores == nil {
			return 0, false
		}
		value, measured := m.BLEU[direction]
		return value, measured
	}}
}

func directionsOf(curves ...Curve) []string {
	scored := map[string]float64{}
	for _, c := range curves {
		for _, validation := range c.validations {
			maps.Copy(scored, validation.BLEU)
		}
	}
	return slices.Sorted(maps.Keys(scored))
}

func measuresOf(curves ...Curve) []measure {
	measures := []measure{trainPerplexity, learningRate, speed, memory, devPerplexity, lossPerChar, meanBLEU, lengthRatio, looping}
	for _, direction := range directionsOf(curves...) {
		measures = append(measures, bleuIn(direction))
	}
	return measures
}
