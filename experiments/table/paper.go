package table

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"

	"anuvad/experiments/corpus"
	"anuvad/experiments/metrics"
)

// Figure is a BLEU score that a paper reports: NLPHut's at WAT2021, or Silo NLP's at WAT2022.
type Figure struct {
	BLEU   float64 `json:"bleu"`
	Source string  `json:"source"` // which system of the paper, on what data
	Year   int     `json:"year"`
}

// paperFigures has a row for each figure. One with no setup and phase stands for its whole study.
//
//go:embed paper.csv
var paperFigures string

var figures = sync.OnceValue(func() map[string]float64 {
	byPlace := map[string]float64{}
	for line := range strings.Lines(paperFigures) {
		comma := strings.LastIndexByte(line, ',')
		if bleu, err := strconv.ParseFloat(strings.TrimSpace(line[comma+1:]), 64); err == nil { // all but the heading
			byPlace[line[:comma]] = bleu
		}
	}
	return byPlace
})

// studyOf says which of the papers' experiments a recipe repeats, or is to be measured against.
func studyOf(recipe, split string) (study, source string, year int) {
	switch {
	case strings.HasPrefix(recipe, "mbart-tags"), strings.HasPrefix(recipe, "vg-tags"):
		return "object-tags", "its systems with object tags", 2022
	case strings.HasPrefix(recipe, "mbart-"), strings.HasPrefix(recipe, "vg-base"), strings.HasPrefix(recipe, "vg-best"):
		return "text-only", "its text-only systems", 2022
	case strings.HasPrefix(recipe, "tag-setups") && split == corpus.Dev:
		return "tag-setups", "Table 3, on the official WAT2021 corpora", 2021
	case strings.HasPrefix(recipe, "tag-setups"):
		return "tag-setups", "Table 5, its best system on dev", 2021
	case strings.HasPrefix(recipe, "vg-two-phase"):
		return "vg-two-phase", "after both phases, with IIT-B", 2021
	case strings.HasPrefix(recipe, "vg-"):
		return "vg-paper", "one model per language, on Visual Genome alone", 2021
	}
	return "", "", 0
}

func (t *Table) addPaperFigures() {
	if t.Metric != metrics.BLEU {
		return
	}
	for _, row := range t.Rows {
		for _, cell := range row.filled() {
			if cell.Control != "" {
				continue
			}
			status := cell.Runs[0].status
			study, source, year := studyOf(status.Recipe, t.Split)
			if t.Split != corpus.Dev {
				source += ", as scored by WAT's server"
			}
			for _, system := range []string{",", status.Labels.Setup + "," + status.Labels.Phase} {
				if bleu, ok := figures()[strings.Join([]string{study, system, row.Direction.String(), t.Split}, ",")]; ok {
					cell.Paper = &Figure{bleu, source, year}
				}
			}
		}
	}
}
