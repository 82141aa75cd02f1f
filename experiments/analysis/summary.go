package analysis

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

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
	s := Summary{FrequencyIn: "reference", Frequency: c.accuracy, Length: c.lengths, names: c.Names(), pair: pair}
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

// Table is one part of a Summary in words, the same for the screen and for the command.
type Table struct {
	Name    string // one or two words
	Title   string
	Columns []string
	Rows    []Row
}

// Row is a row of a Table.
type Row struct {
	Cells []string
	Best  []int // the cells that beat their rivals

	// The row's sentences are those that pass Filter, if it has one, for Pair.
	Filter string
	Pair   Pair
}

// Tables words the summary.
func (s Summary) Tables() []Table {
	if len(s.Scores) == 0 {
		return nil
	}
	tables := []Table{s.scoreTable(), s.faultTable(), s.frequencyTable(), s.lengthTable()}
	for side, list := range s.NGrams {
		tables = append(tables, s.nGramTable(list, side))
	}
	return tables
}

func (s Summary) scoreTable() Table {
	table := Table{Name: "Scores", Title: "Scores", Columns: []string{"system", "metric", "score", "95% interval"}}
	if len(s.names) > 1 {
		table.Title = "Scores, with a paired bootstrap against " + s.names[s.pair.Baseline]
		table.Columns = append(table.Columns, "gain", "wins", "verdict")
	}
	for i, score := range s.Scores {
		format := score.Metric.Format
		row := Row{Pair: s.pair, Cells: []string{
			score.System, score.Metric.Title(), format(score.Score), format(score.Low) + " to " + format(score.High),
		}}
		if test := score.Bootstrap; test != nil {
			row.Filter, row.Pair.System = "differ", i%len(s.names)
			row.Cells = append(row.Cells, FormatGain(test.Difference), fmt.Sprintf("%.0f%%", 100*test.Wins), test.String())
		} else if len(s.names) > 1 {
			row.Cells = append(row.Cells, "", "", "baseline")
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

func (s Summary) faultTable() Table {
	table := Table{Name: "Faults", Title: "Length and faults of the outputs", Columns: append([]string{""}, s.names...)}
	add := func(name, filter string, cell func(FaultRow) string) {
		row := Row{Cells: []string{name}, Filter: filter, Pair: s.pair}
		for _, faults := range s.Faults {
			row.Cells = append(row.Cells, cell(faults))
		}
		table.Rows = append(table.Rows, row)
	}
	add("length ratio", "", func(f FaultRow) string { return fmt.Sprintf("%.3f", f.LengthRatio) })
	add("repetition", "repetition", func(f FaultRow) string { return strconv.Itoa(f.Looping) })
	add("wrong script", "script", func(f FaultRow) string { return strconv.Itoa(f.WrongScript) })
	add("other spelling", "spelling", func(f FaultRow) string { return strconv.Itoa(f.Respelt) })
	return table
}

func (s Summary) frequencyTable() Table {
	table := Table{
		Name: "Frequency", Title: "Word F-measure by frequency in the " + s.FrequencyIn,
		Columns: append([]string{"frequency", "words"}, s.names...),
	}
	for _, bucket := range s.Frequency {
		row := Row{Cells: []string{bucket.Frequency, strconv.Itoa(bucket.Words)}, Filter: bucket.Filter, Pair: s.pair}
		var measures []float64
		for _, accuracy := range bucket.Systems {
			measures = append(measures, accuracy.F)
		}
		row.addRivals(measures, func(f float64) string { return fmt.Sprintf("%.4f", f) })
		table.Rows = append(table.Rows, row)
	}
	return table
}

func (s Summary) lengthTable() Table {
	table := Table{Name: "Length", Title: "Scores by the reference's length", Columns: append([]string{"words", "sentences", "metric"}, s.names...)}
	for _, metric := range Metrics {
		for _, bucket := range s.Length {
			row := Row{Cells: []string{bucket.Words, strconv.Itoa(bucket.Sentences), metric.Title()}, Filter: bucket.Filter, Pair: s.pair}
			if bucket.Part {
				row.Cells[0] = "  " + bucket.Words
			}
			row.addRivals(bucket.Scores[metric], metric.Format)
			table.Rows = append(table.Rows, row)
		}
	}
	return table
}

// nGramTable puts the n-gram last, since nothing may stand to the right of Indic text.
func (s Summary) nGramTable(list NGramList, side int) Table {
	table := Table{
		Name: "N-grams " + Letter([]int{s.pair.Baseline, s.pair.System}[side]), Title: "N-grams that " + list.System + " gets right more often",
		Columns: []string{"share", list.System, list.Other, "n-gram"},
	}
	for _, found := range list.Rows {
		cells := []string{fmt.Sprintf("%.4f", found.Share), strconv.Itoa(found.Matches), strconv.Itoa(found.OtherMatches), found.NGram}
		table.Rows = append(table.Rows, Row{Cells: cells, Filter: found.Filter, Pair: s.pair})
	}
	return table
}

func (r *Row) addRivals(scores []float64, format func(float64) string) {
	top := slices.Max(scores)
	for _, score := range scores {
		if score == top && top > slices.Min(scores) {
			r.Best = append(r.Best, len(r.Cells))
		}
		r.Cells = append(r.Cells, format(score))
	}
}

// MaxSystems is the most systems in a comparison: each has a letter.
const MaxSystems = 26

// Letter is the short name of the system at that place.
func Letter(system int) string { return string(rune('A' + system)) }

// FormatGain writes a difference of scores with its sign.
func FormatGain(gain float64) string { return fmt.Sprintf("%+.1f", gain) }

func joinFilled(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
