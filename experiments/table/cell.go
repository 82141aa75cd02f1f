package table

import (
	"math"
	"slices"
	"strings"

	"anuvad/experiments/corpus"
	"anuvad/experiments/metrics"
	"anuvad/experiments/run"
)

// Cell is one system in one direction.
type Cell struct {
	System  string  `json:"system"`
	Control string  `json:"control,omitempty"` // as its column's
	Runs    []*Seed `json:"runs"`
	// Summary is of the runs whose output has been scored; nil while there are none.
	*Summary
	// SoFar stands in for a Summary during training: the dev BLEU of the best checkpoints yet.
	SoFar *float64 `json:"so_far,omitempty"`
	// Dev is the mean score on dev, whichever split the table is of.
	Dev        *float64            `json:"dev,omitempty"`
	Best       bool                `json:"best"`
	Baseline   bool                `json:"baseline"`
	Comparison *metrics.Comparison `json:"against_baseline,omitempty"`
	// AgainstReal tests a control against the same runs with their real tags.
	AgainstReal *metrics.Comparison `json:"against_real_tags,omitempty"`
	// OtherSentences says that the cell's references are not those of the rest of its row.
	OtherSentences bool    `json:"other_sentences,omitempty"`
	Paper          *Figure `json:"paper,omitempty"`

	real          *Cell
	controls      []*Cell
	estimate      metrics.Estimate
	referenceSets int
	// Fingerprints of the files, equal between cells when the text is.
	outputs, sentences, devSentences string
}

// Summary holds means over seeds. The shares are of all outputs, from 0 to 1.
type Summary struct {
	Score       float64      `json:"score"`
	Spread      float64      `json:"spread"` // the sample standard deviation; 0 for one seed
	Seeds       int          `json:"seeds"`
	Unified     *float64     `json:"unified_spelling,omitempty"` // the score with Indic spellings unified, if it differs
	WATStyle    *float64     `json:"wat_style_bleu,omitempty"`   // with the Indic tokeniser, for BLEU into an Indic language
	Unseen      *UnseenScore `json:"unseen,omitempty"`
	LengthRatio float64      `json:"length_ratio"`
	Loops       float64      `json:"loops"`
	WrongScript float64      `json:"wrong_script"`
}

// Seed is one of a cell's runs.
type Seed struct {
	Name  string    `json:"name"`
	Dir   string    `json:"-"`
	Seed  int64     `json:"seed"`
	State run.State `json:"state"`
	Score *float64  `json:"score,omitempty"`

	status     run.Status
	soFar      *float64
	shown, dev outcome
}

func newSeed(entry run.Entry) *Seed {
	return &Seed{Name: entry.Name, Dir: entry.Dir, Seed: entry.Status.Labels.Seed, State: entry.Status.State, status: entry.Status}
}

// Scored lists the runs that have a score.
func (c *Cell) Scored() []*Seed {
	return slices.DeleteFunc(slices.Clone(c.Runs), func(s *Seed) bool { return s.Score == nil })
}

// Written lists the runs that have an output, with or without references.
func (c *Cell) Written() []*Seed {
	return slices.DeleteFunc(slices.Clone(c.Runs), func(s *Seed) bool { return s.Score == nil && s.shown.why == "" })
}

// Broken reports that the cell has no score because a run failed or its files cannot be read.
func (c *Cell) Broken() bool {
	return c.Summary == nil && slices.ContainsFunc(c.Runs, func(s *Seed) bool {
		return s.State == run.Failed || s.State == run.Dead || s.shown.err != nil
	})
}

func (c *Cell) summarise(split, language string, scorer metrics.Scorer) {
	var shown, dev []*scored
	var soFar []float64
	for _, seed := range c.Runs {
		if output := seed.shown.scored; output != nil {
			shown, seed.Score = append(shown, output), &output.Score
		}
		if seed.dev.scored != nil {
			dev = append(dev, seed.dev.scored)
		}
		if seed.soFar != nil && seed.shown.why == "" {
			soFar = append(soFar, *seed.soFar)
		}
	}
	score := func(s *scored) float64 { return s.Score }
	references := func(s *scored) string { return s.references }
	if len(dev) > 0 {
		c.Dev, c.devSentences = new(mean(dev, score)), fingerprint(dev, references)
	}
	if len(shown) == 0 {
		if len(soFar) > 0 && split == corpus.Dev && scorer == (metrics.Scorer{}).WithDefaults() {
			c.SoFar = new(mean(soFar, func(bleu float64) float64 { return bleu }))
		}
		return
	}

	c.Summary = &Summary{
		Score:       mean(shown, score),
		Seeds:       len(shown),
		Unseen:      unseenOf(shown),
		LengthRatio: mean(shown, func(s *scored) float64 { return s.LengthRatio }),
		Loops:       mean(shown, func(s *scored) float64 { return s.Loops }),
		WrongScript: mean(shown, func(s *scored) float64 { return s.WrongScript }),
	}
	if unified := mean(shown, func(s *scored) float64 { return s.Unified }); unified != c.Score {
		c.Unified = &unified
	}
	if hasWATStyle(scorer, language) {
		c.WATStyle = new(mean(shown, func(s *scored) float64 { return s.WATStyle }))
	}
	if n := float64(len(shown)); n > 1 {
		c.Spread = math.Sqrt(mean(shown, func(s *scored) float64 { return (s.Score - c.Score) * (s.Score - c.Score) }) * n / (n - 1))
	}
	estimates := make([]metrics.Estimate, len(shown))
	for i, s := range shown {
		estimates[i] = metrics.Estimate{Metric: scorer.Metric, Score: s.Score, Resampled: s.Resampled[:]}
	}
	if c.estimate = estimates[0]; len(estimates) > 1 {
		c.estimate = metrics.Mean(estimates)
	}
	c.referenceSets = shown[0].referenceSets
	c.outputs, c.sentences = fingerprint(shown, func(s *scored) string { return s.output }), fingerprint(shown, references)
}

func (c *Cell) compare(baseline *Cell) *metrics.Comparison {
	return new(metrics.Compare(c.estimate, baseline.estimate, c.outputs == baseline.outputs))
}

func mean[T any](items []T, value func(T) float64) (sum float64) {
	for _, item := range items {
		sum += value(item)
	}
	return sum / float64(len(items))
}

// fingerprint names the distinct files that a cell's seeds have.
func fingerprint(seeds []*scored, digest func(*scored) string) string {
	digests := make([]string, len(seeds))
	for i, s := range seeds {
		digests[i] = digest(s)
	}
	slices.Sort(digests)
	return strings.Join(slices.Compact(digests), " ")
}

// Troubled reports that at least one output in a hundred loops or is in the wrong script, enough to
// move a score.
func (c *Cell) Troubled() bool {
	return c.Summary != nil && max(c.Loops, c.WrongScript) >= 0.01
}
