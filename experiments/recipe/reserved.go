package recipe

import (
	"fmt"
	"strings"

	"anuvad/experiments/corpus"
)

// Reserved is what a run's held-out splits keep from its training. Each key has a row's English, or else its first side.
type Reserved struct {
	// Sentences were cut from training data. Another corpus or language may have them too.
	Sentences map[string]bool
	// Rows are all the held-out rows of a multilingual model, whose corpora may be translations of the same English.
	Rows map[string]bool
}

// rowKey is the same for a row in any language. A region of a photo is known by its place, since the same words may
// rightly describe another.
func rowKey(row corpus.Row, sentence string) string {
	switch sentence = strings.TrimSpace(sentence); {
	case row.Image == "":
		return sentence
	case row.Box.Empty():
		return row.Image + "\n" + sentence
	}
	return fmt.Sprint(row.Image, "\n", row.Box)
}

// Reserved reads the held-out splits. A bilingual model reserves no rows, so that it learns its corpus as published.
func (r Resolved) Reserved() (Reserved, error) {
	reserved, multilingual := Reserved{map[string]bool{}, map[string]bool{}}, len(r.Languages) > 2
	for _, source := range r.Sources {
		if source.Split == corpus.Train || source.HoldOut == nil && !multilingual {
			continue
		}
		d := source.Direction()
		if d.To == "en" {
			d = d.Reverse()
		}
		err := source.Each(d, func(row corpus.Row) error {
			if source.HoldOut != nil {
				reserved.Sentences[strings.TrimSpace(row.Source)] = true
			}
			if multilingual {
				reserved.Rows[rowKey(row, row.Source)] = true
			}
			return nil
		}, nil)
		if err != nil {
			return Reserved{}, err
		}
	}
	return reserved, nil
}

// Has reports whether a training row, in either direction, must be left out.
func (r Reserved) Has(row corpus.Row) bool {
	has := func(sentence string) bool {
		return r.Sentences[strings.TrimSpace(sentence)] || len(r.Rows) > 0 && r.Rows[rowKey(row, sentence)]
	}
	return has(row.Source) || has(row.Target)
}
