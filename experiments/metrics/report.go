package metrics

import (
	"encoding/json"
	"slices"

	"anuvad/experiments/indic"
)

// Result is one metric's score of a system.
type Result struct {
	Stats
	// Unified is the score once both sides spell each Indic letter one way, if that differs.
	Unified *float64
}

// Evaluate measures outputs as they are, and again with Indic spellings unified.
func (s Scorer) Evaluate(outputs []string, references ...[]string) (Result, error) {
	stats, err := s.Measure(outputs, references...)
	if err != nil {
		return Result{}, err
	}
	files := append([][]string{outputs}, references...)
	unified := make([][]string, len(files))
	for f, lines := range files {
		unified[f] = make([]string, len(lines))
		for i, line := range lines {
			unified[f][i] = indic.Unify(line)
		}
	}
	if slices.EqualFunc(files, unified, slices.Equal) {
		return Result{Stats: stats}, nil
	}
	score, err := s.Score(unified[0], unified[1:]...)
	if err != nil || score == stats.Score() {
		return Result{Stats: stats}, err
	}
	return Result{stats, &score}, nil
}

// Report is what is said of one system's output: its scores, and what helps to read them.
type Report struct {
	Results []Result // BLEU, chrF, then any others asked for
	Loops   int      // outputs that loop
}

// NewReport scores outputs by BLEU, chrF and any further metrics.
func NewReport(tokenizer Tokenizer, further []Metric, outputs []string, references ...[]string) (Report, error) {
	var report Report
	for _, metric := range All() {
		if metric != BLEU && metric != ChrF && !slices.Contains(further, metric) {
			continue
		}
		result, err := Scorer{metric, tokenizer}.Evaluate(outputs, references...)
		if err != nil {
			return Report{}, err
		}
		report.Results = append(report.Results, result)
	}
	report.Loops = CountLoops(outputs, references...)
	return report, nil
}

// MarshalJSON writes one object with each unrounded score under its metric's name.
func (r Report) MarshalJSON() ([]byte, error) {
	bleu := r.Results[0]
	parts := bleu.BLEUParts()
	signatures, unified := map[Metric]string{}, map[Metric]float64{}
	object := map[string]any{
		"signature": bleu.Signature(), "signatures": signatures, "sentences": bleu.Len(), "loops": r.Loops,
		"precisions": parts.Precisions(), "brevity_penalty": parts.BrevityPenalty(), "length_ratio": parts.LengthRatio(),
		"output_length": parts.OutputLength, "reference_length": parts.ReferenceLength,
	}
	for _, result := range r.Results {
		metric := result.Scorer().Metric
		object[string(metric)], signatures[metric] = result.Score(), result.Signature()
		if result.Unified != nil {
			unified[metric], object["unified_spelling"] = *result.Unified, unified
		}
	}
	return json.Marshal(object)
}
