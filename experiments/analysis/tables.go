package analysis

import (
	"fmt"
	"slices"
	"strconv"
)

// Table is one part of a Summary in words, the same for the screen and for the command.
type Table struct {
	Name    string // one or two words
	Title   string
	Columns []Column
	Rows    []Row
}

// Column heads a column of a Table.
type Column struct {
	Title   string
	Figures bool // to be aligned right, and never cut
}

func words(titles ...string) (columns []Column) {
	for _, title := range titles {
		columns = append(columns, Column{Title: title})
	}
	return columns
}

func figures(titles ...string) []Column {
	columns := words(titles...)
	for k := range columns {
		columns[k].Figures = true
	}
	return columns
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
	table := Table{Name: "Scores", Title: "Scores", Columns: append(words("system", "metric"), figures("score", "95% range")...)}
	if len(s.names) > 1 {
		table.Title = "Scores, with a paired bootstrap against " + s.names[s.pair.Baseline]
		table.Columns = append(table.Columns, figures("gain", "wins", "verdict")...)
	}
	for i, score := range s.Scores {
		format := score.Metric.Format
		row := Row{Pair: s.pair, Cells: []string{
			s.names[i%len(s.names)], score.Metric.Title(), format(score.Score), format(score.Low) + "-" + format(score.High),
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
	table := Table{Name: "Faults", Title: "Length and faults of the outputs", Columns: append(words(""), figures(s.names...)...)}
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
		Columns: slices.Concat(words("frequency"), figures("words"), s.rivalColumns()),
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
	table := Table{
		Name: "Length", Title: "Scores by the reference's length",
		Columns: slices.Concat(words("words"), figures("sentences"), words("metric"), s.rivalColumns()),
	}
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
	sides := [2]int{s.pair.Baseline, s.pair.System}
	own, other := sides[side], sides[1-side]
	table := Table{
		Name: "N-grams " + Letter(own), Title: "N-grams that " + list.System + " gets right more often than " + list.Other,
		Columns: append(figures("share", s.names[own], s.names[other]), words("n-gram")...),
	}
	for _, found := range list.Rows {
		cells := []string{fmt.Sprintf("%.4f", found.Share), strconv.Itoa(found.Matches), strconv.Itoa(found.OtherMatches), found.NGram}
		table.Rows = append(table.Rows, Row{Cells: cells, Filter: found.Filter, Pair: s.pair})
	}
	return table
}

// rivalColumns head what addRivals adds: each system's figure, then the pair's difference.
func (s Summary) rivalColumns() []Column {
	if len(s.names) == 1 {
		return figures(s.names...)
	}
	return append(figures(s.names...), figures(Letter(s.pair.System)+" - "+Letter(s.pair.Baseline))...)
}

func (r *Row) addRivals(scores []float64, format func(float64) string) {
	top := slices.Max(scores)
	for _, score := range scores {
		if score == top && top > slices.Min(scores) {
			r.Best = append(r.Best, len(r.Cells))
		}
		r.Cells = append(r.Cells, format(score))
	}
	if len(scores) > 1 {
		gain := scores[r.Pair.System] - scores[r.Pair.Baseline]
		if gain > 0 {
			r.Cells = append(r.Cells, "+"+format(gain))
		} else {
			r.Cells = append(r.Cells, format(gain))
		}
	}
}
