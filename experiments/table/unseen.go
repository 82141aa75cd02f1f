package table

import (
	"fmt"
	"slices"

	"anuvad/experiments/metrics"
	"anuvad/experiments/run"
	"anuvad/experiments/textfile"
)

// measureUnseen scores the lines whose source was not in the training data, if there are any.
func (m *measures) measureUnseen(paths []string, seenPath string, scorer metrics.Scorer) error {
	if seenPath == "" {
		return nil
	}
	files := make([][]string, len(paths))
	err := textfile.EachAligned(append([]string{seenPath}, paths...), func(_ int, texts []string) error {
		if texts[0] == run.SeenMark {
			m.SeenLines++
			return nil
		}
		for i, text := range texts[1:] {
			files[i] = append(files[i], text)
		}
		return nil
	})
	if m.UnseenLines = float64(len(files[0])); err == nil && m.UnseenLines > 0 {
		m.Unseen, err = scorer.Score(files[0], files[1:]...)
	}
	return err
}

// UnseenScore is a score without the lines whose source occurs in the training data.
type UnseenScore struct {
	Score   float64 `json:"score"`
	Lines   int     `json:"lines"`
	LeftOut int     `json:"left_out"`
}

// unseenOf is nil unless every seed has such lines.
func unseenOf(seeds []*scored) *UnseenScore {
	if slices.ContainsFunc(seeds, func(s *scored) bool { return s.UnseenLines == 0 }) {
		return nil
	}
	return &UnseenScore{mean(seeds, func(s *scored) float64 { return s.Unseen }), int(seeds[0].UnseenLines), int(seeds[0].SeenLines)}
}

// seenCounts lists the different numbers of lines that the cells' unseen scores leave out, like "312 of 1595".
func (t *Table) seenCounts() (counts []string) {
	for _, row := range t.Rows {
		for _, cell := range row.filled() {
			if cell.Summary != nil && cell.Unseen != nil && cell.Unseen.LeftOut > 0 {
				counts = appendNew(counts, fmt.Sprintf("%d of %d", cell.Unseen.LeftOut, cell.Unseen.LeftOut+cell.Unseen.Lines))
			}
		}
	}
	return counts
}
