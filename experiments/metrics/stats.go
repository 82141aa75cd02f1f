package metrics

// Stats holds one system's sufficient statistics, sentence by sentence. Any score is a function of
// their sums.
type Stats struct {
	scorer     Scorer
	references int
	width      int
	values     []float64 // sentences x width
}

// Scorer returns the metric and settings that were measured.
func (s Stats) Scorer() Scorer { return s.scorer }

// Signature states every setting behind the corpus score.
func (s Stats) Signature() string { return s.scorer.Signature(s.references) }

// Len is the number of sentences.
func (s Stats) Len() int { return len(s.values) / max(s.width, 1) }

func (s Stats) row(i int) []float64 { return s.values[i*s.width : (i+1)*s.width] }

func (s Stats) sums() []float64 {
	sums := make([]float64, s.width)
	for i := range s.Len() {
		for k, value := range s.row(i) {
			sums[k] += value
		}
	}
	return sums
}

// Score is the corpus score.
func (s Stats) Score() float64 { return definitions[s.scorer.Metric].score(s.sums()) }

// Sentence is the score of sentence i alone. BLEU then leaves out the n-gram orders that the
// sentence is too short to have, as sacreBLEU's sentence_bleu does.
func (s Stats) Sentence(i int) float64 {
	if s.scorer.Metric == BLEU {
		return bleuParts(s.row(i)).score(true)
	}
	return definitions[s.scorer.Metric].score(s.row(i))
}

// Select returns the statistics of the given sentences, in that order.
func (s Stats) Select(sentences []int) Stats {
	subset := s
	subset.values = make([]float64, 0, len(sentences)*s.width)
	for _, i := range sentences {
		subset.values = append(subset.values, s.row(i)...)
	}
	return subset
}

// BLEUParts returns the counts behind a corpus BLEU, and nothing for another metric.
func (s Stats) BLEUParts() BLEUParts {
	if s.scorer.Metric != BLEU {
		return BLEUParts{}
	}
	return bleuParts(s.sums())
}
