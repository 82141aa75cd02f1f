package analysis

// FrequencyRow says how well each system does on words that are about equally common.
type FrequencyRow struct {
	Frequency string         `json:"frequency"`
	Words     int            `json:"reference_words"`
	Systems   []WordAccuracy `json:"systems"`
	Filter    string         `json:"filter"`
}

// WordAccuracy is one system's part of a FrequencyRow. Recall, Precision and F run from 0 to 1.
type WordAccuracy struct {
	Words     int     `json:"output_words"`
	Matches   int     `json:"matches"`
	Recall    float64 `json:"recall"`
	Precision float64 `json:"precision"`
	F         float64 `json:"f"`
}

// countWords finds word accuracy by frequency. Without training data, frequency is in the reference, as compare-mt has it.
func (c *Comparison) countWords() {
	if c.frequency == nil {
		c.frequency = make([]int32, c.lexicon.len())
		for _, w := range c.target().tokens {
			c.frequency[w]++
		}
	}
	if !c.Scored() {
		return
	}
	for _, times := range frequencyCutoffs.spans() {
		c.accuracy = append(c.accuracy, FrequencyRow{
			Frequency: times.String(), Systems: make([]WordAccuracy, len(c.Systems)), Filter: "frequency=" + times.String(),
		})
	}
	rows := make([]*FrequencyRow, len(c.frequency)) // by word
	for w, times := range c.frequency {
		rows[w] = &c.accuracy[frequencyCutoffs.bucket(int(times))]
	}
	for _, w := range c.target().tokens {
		rows[w].Words++
	}
	var match matcher
	for s, system := range c.Systems {
		for i := range c.Len() {
			output := system.output.words(i)
			for _, w := range output {
				rows[w].Systems[s].Words++
			}
			match.each(c.target().words(i), output, 1, func(at int) { rows[output[at]].Systems[s].Matches++ })
		}
		for _, row := range c.accuracy {
			if a := &row.Systems[s]; a.Matches > 0 {
				a.Recall, a.Precision = float64(a.Matches)/float64(row.Words), float64(a.Matches)/float64(a.Words)
				a.F = 2 * a.Precision * a.Recall / (a.Precision + a.Recall)
			}
		}
	}
}
