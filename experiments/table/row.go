package table

import (
	"slices"

	"anuvad/experiments/corpus"
	"anuvad/experiments/metrics"
)

// Row is one direction.
type Row struct {
	Direction corpus.Direction `json:"direction"`
	Cells     []*Cell          `json:"cells"` // by column; nil where the system does not learn the direction
}

// filled lists the cells that the row has.
func (r Row) filled() []*Cell {
	return slices.DeleteFunc(slices.Clone(r.Cells), func(c *Cell) bool { return c == nil })
}

// Best is the row's best cell on dev, or nil while none has been scored.
func (r Row) Best() *Cell { return r.find(func(c *Cell) bool { return c.Best }) }

// Baseline is the cell that the row's others are tested against, or nil.
func (r Row) Baseline() *Cell { return r.find(func(c *Cell) bool { return c.Baseline }) }

func (r Row) find(wanted func(*Cell) bool) *Cell {
	for _, cell := range r.Cells {
		if cell != nil && wanted(cell) {
			return cell
		}
	}
	return nil
}

// markBest chooses among the cells that share the row's commonest dev set, the last if they tie:
// a score on other sentences says nothing about which system is better.
func (r Row) markBest(metric metrics.Metric) {
	cells := slices.DeleteFunc(r.filled(), func(c *Cell) bool { return c.Dev == nil || c.Control != "" })
	counts, usual := map[string]int{}, ""
	for _, cell := range cells {
		if counts[cell.devSentences]++; counts[cell.devSentences] >= counts[usual] {
			usual = cell.devSentences
		}
	}
	var best *Cell
	for _, cell := range cells {
		if cell.devSentences != usual {
			cell.OtherSentences = true
		} else if best == nil || metric.Gain(*cell.Dev, *best.Dev) > 0 {
			best = cell
		}
	}
	if best != nil {
		best.Best = true
	}
}

// test compares each scored cell with the first of the baseline columns that the row has.
func (r Row) test(baselines []int) {
	cells := r.filled()
	if len(cells) < 2 {
		return
	}
	baseline := cells[0]
	if len(baselines) > 0 {
		at := slices.IndexFunc(baselines, func(column int) bool { return r.Cells[column] != nil })
		if at < 0 {
			return
		}
		baseline = r.Cells[baselines[at]]
	}
	baseline.Baseline = true
	for _, cell := range cells {
		switch {
		case cell == baseline || cell.Summary == nil || baseline.Summary == nil:
		case cell.sentences != baseline.sentences:
			cell.OtherSentences = cell.OtherSentences || !baseline.OtherSentences
		default:
			cell.Comparison = cell.compare(baseline)
		}
	}
}
