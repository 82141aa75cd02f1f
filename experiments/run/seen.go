package run

import (
	"slices"
	"strings"
	"unicode"

	"anuvad/experiments/corpus"
	"anuvad/experiments/indic"
)

// SeenMark is the line of a SeenPath for a sentence that training had too. The others are blank.
const SeenMark = "seen"

// SeenPath says which of a split's source sentences occur in the training data, or is "" if that is not known.
func (r Run) SeenPath(split string, d corpus.Direction) string {
	if path := r.splitPath(split, d, "seen"); exists(path) {
		return path
	}
	return ""
}

func (r Run) writeSeen(split string, d corpus.Direction, seen []bool) error {
	var lines []string
	for _, is := range seen {
		lines = append(lines, map[bool]string{true: SeenMark}[is])
	}
	return replaceLines(r.splitPath(split, d, "seen"), lines)
}

// sentenceKey is equal for sentences that differ only in letter case, spacing or how a letter is encoded.
func sentenceKey(sentence string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, indic.Unify(sentence))
}

// SeenIn returns a test of whether the run or an earlier phase learnt to translate a sentence from a language, into any
// other. It knows only the sentences that it is given, so it takes no memory for the training data.
func (r Run) SeenIn(language string, sentences []string) (seen func(sentence string) bool, err error) {
	found := map[string]bool{}
	for _, sentence := range sentences {
		found[sentenceKey(sentence)] = false
	}
	phases, err := r.Ancestors()
	if err != nil {
		return nil, err
	}
	for _, phase := range append(phases, r) {
		resolved, err := phase.Recipe()
		if err != nil {
			return nil, err
		}
		for _, d := range slices.DeleteFunc(resolved.Directions, func(d corpus.Direction) bool { return d.From != language }) {
			for _, source := range resolved.Split(corpus.Train, d) {
				err := source.Each(d, func(row corpus.Row) error {
					key := sentenceKey(row.Source)
					if _, asked := found[key]; asked {
						found[key] = true
					}
					return nil
				}, nil)
				if err != nil {
					return nil, err
				}
			}
		}
	}
	return func(sentence string) bool { return found[sentenceKey(sentence)] }, nil
}
