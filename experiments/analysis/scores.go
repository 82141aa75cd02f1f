package analysis

import (
	"context"

	"anuvad/experiments/metrics"
)

// Metrics are the scores of the summaries, in the order of their columns. Single sentences are scored by chrF, since
// BLEU says nothing of a reference under four words.
var Metrics = []metrics.Metric{metrics.BLEU, metrics.ChrF}

// ScoreRow is one system's score on all the sentences.
type ScoreRow struct {
	System    string         `json:"system"`
	Metric    metrics.Metric `json:"metric"`
	Score     float64        `json:"score"`
	Low       float64        `json:"low"` // with High, the middle 95% of the bootstrap's resamples
	High      float64        `json:"high"`
	Signature string         `json:"signature"`
	// Bootstrap is the paired test against the baseline, whose own row has none.
	Bootstrap *metrics.Comparison `json:"bootstrap,omitempty"`
}

// LengthRow scores the sentences whose reference has a certain number of words.
type LengthRow struct {
	Words     string                       `json:"words"`
	Part      bool                         `json:"part,omitempty"` // of the first row, where that holds most sentences
	Sentences int                          `json:"sentences"`
	Scores    map[metrics.Metric][]float64 `json:"scores"` // by system
	Filter    string                       `json:"filter"`
}

// score keeps only what is shown: the statistics of a large corpus take more memory than its words.
func (c *Comparison) score(ctx context.Context, bootstrap bool) error {
	if !c.Scored() {
		return nil
	}
	members := c.divideByLength()
	for s := range c.Systems {
		system := &c.Systems[s]
		sentence := func(i int, references []string) string {
			for r, reference := range c.references {
				references[r] = reference.line(i)
			}
			return system.output.line(i)
		}
		var measured []metrics.Stats
		for _, metric := range Metrics {
			if err := ctx.Err(); err != nil {
				return err
			}
			stats, err := metrics.Scorer{Metric: metric, Tokenizer: c.Tokenizer}.MeasureEach(c.Len(), len(c.references), sentence)
			if err != nil {
				return err
			}
			system.keep(stats)
			measured = append(measured, stats)
			for r, row := range c.lengths {
				row.Scores[metric] = append(row.Scores[metric], stats.Select(members[r]).Score())
			}
		}
		if bootstrap {
			system.estimates = metrics.Estimates(measured...)
		}
	}
	return nil
}

func (s *System) keep(stats metrics.Stats) {
	s.signature = append(s.signature, stats.Signature())
	if stats.Scorer().Metric == metrics.BLEU {
		s.bleu, s.ratio = stats.Score(), stats.BLEUParts().LengthRatio()
		return
	}
	s.chrF = make([]float64, stats.Len())
	for i := range s.chrF {
		s.chrF[i] = stats.Sentence(i)
	}
}

// divideByLength makes a row for each length that occurs, and returns the sentences of each.
func (c *Comparison) divideByLength() (members [][]int) {
	add := func(lengths span, part bool) int {
		var sentences []int
		for i := range c.Len() {
			if lengths.holds(len(c.target().words(i))) {
				sentences = append(sentences, i)
			}
		}
		if len(sentences) > 0 {
			members = append(members, sentences)
			c.lengths = append(c.lengths, LengthRow{
				lengths.String(), part, len(sentences), map[metrics.Metric][]float64{}, "length=" + lengths.String(),
			})
		}
		return len(sentences)
	}
	for bucket, lengths := range lengthCutoffs.spans() {
		if count := add(lengths, false); bucket == 0 && count > c.Len()/2 {
			for _, part := range captionSpans {
				add(part, true)
			}
		}
	}
	return members
}

func (c *Comparison) scoreRows(baseline int) (rows []ScoreRow) {
	base := c.Systems[baseline]
	for m, metric := range Metrics {
		for s, system := range c.Systems {
			estimate := system.estimates[m]
			row := ScoreRow{System: system.Name, Metric: metric, Score: estimate.Score, Signature: system.signature[m]}
			row.Low, row.High = estimate.Interval()
			if s != baseline {
				row.Bootstrap = new(metrics.Compare(estimate, base.estimates[m], system.output.same(base.output)))
			}
			rows = append(rows, row)
		}
	}
	return rows
}
