package analysis

// Summary is the figures for all the sentences. Its lists are empty where there is no reference.
type Summary struct {
	Scores []ScoreRow `json:"scores"`
	Faults []FaultRow `json:"faults"`
	// FrequencyIn is "training data" or "reference".
	FrequencyIn string         `json:"frequency_in"`
	Frequency   []FrequencyRow `json:"word_accuracy"`
	Length      []LengthRow    `json:"score_by_length"`
	NGrams      []NGramList    `json:"ngrams,omitempty"`

	names []string
	pair  Pair
}

// Summarise tests every system against the pair's baseline, and counts the pair's n-grams, which takes a while.
func (c *Comparison) Summarise(pair Pair) Summary {
	s := Summary{FrequencyIn: "reference", Frequency: c.accuracy, Length: c.lengths, names: c.Labels(), pair: pair}
	if c.training != nil {
		s.FrequencyIn = "training data"
	}
	if c.Scored() {
		s.Scores, s.Faults = c.scoreRows(pair.Baseline), c.faultRows()
		if pair.Baseline != pair.System {
			s.NGrams = c.nGrams(pair)
		}
	}
	return s
}
