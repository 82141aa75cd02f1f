package audit

import (
	"slices"
	"strings"
	"unicode"

	"anuvad/experiments/corpus"
)

// Tags is what a source's object tags look like.
type Tags struct {
	Rows     int                `json:"rows"` // that have at least one
	Coverage corpus.TagCoverage `json:"coverage,omitzero"`
	// Own counts the times that a word of a row's tags is in its own sentences, and Chance is what that would be
	// with other rows' tags.
	Own     int     `json:"own"`
	Chance  float64 `json:"chance"`
	Verdict string  `json:"verdict"`

	inTags, inSentences map[string]int // rows, by word
}

// The verdicts.
const (
	TagsFit       = "fit"
	TagsMisplaced = "misplaced" // they belong to other photos
	TagsUnclear   = "unclear"   // too few sentences name any tag
)

// Real tags are named about ten times as often as chance has it. Under leastMatches, either could be luck.
const (
	leastLift    = 2.5
	leastMatches = 10
)

func wordsOf(text string) []string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
	slices.Sort(words)
	return slices.Compact(words)
}

func (t *Tags) add(tags []string, text string) {
	if len(tags) == 0 {
		return
	}
	if t.Rows++; t.inTags == nil {
		t.inTags, t.inSentences = map[string]int{}, map[string]int{}
	}
	sentence := wordsOf(text)
	for _, word := range sentence {
		t.inSentences[word]++
	}
	for _, word := range wordsOf(strings.Join(tags, " ")) {
		t.inTags[word]++
		t.Own += count(slices.Contains(sentence, word))
	}
}

func (t *Tags) finish() {
	pairings := -t.Own
	for word, rows := range t.inTags {
		pairings += rows * t.inSentences[word]
	}
	t.Chance = float64(pairings) / float64(max(t.Rows-1, 1))
	switch bar := leastLift * t.Chance; {
	case max(float64(t.Own), bar) < leastMatches:
		t.Verdict = TagsUnclear
	case float64(t.Own) < bar:
		t.Verdict = TagsMisplaced
	default:
		t.Verdict = TagsFit
	}
}

// separators notices a file that would be read as sentence##tags but for a few rows.
type separators struct{ rows, firstWithout int }

func (c *separators) add(row corpus.Row) {
	if strings.Contains(row.Source+row.Target, corpus.TagSeparator) {
		c.rows++
	} else if c.firstWithout == 0 {
		c.firstWithout = row.Line
	}
}

func (c separators) problem(s *Set) (corpus.Problem, bool) {
	const detail = "most rows have ## and this has none, so all are read as plain text; if those are tags, end this sentence with ##"
	found := s.Source.OwnTags == "" && c.firstWithout > 0 && 2*c.rows > s.Rows
	return corpus.Problem{File: s.Source.Files[0], Line: c.firstWithout, Fault: corpus.NoTags, Detail: detail}, found
}
