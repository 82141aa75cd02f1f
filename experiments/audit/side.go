package audit

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"anuvad/experiments/indic"
)

// listedWrong is how many lines in the wrong script are listed.
const listedWrong = 5

// Side describes the text of one language in a Set. Lengths are in words between spaces; all else counts lines.
type Side struct {
	Language    string               `json:"language"`
	Words       int                  `json:"words"`
	Mean        float64              `json:"mean_words"`
	Median      int                  `json:"median_words"`
	Longest     int                  `json:"longest_words"`
	LongestLine int                  `json:"longest_line"`
	Scripts     map[indic.Script]int `json:"scripts"` // by the script of most of a line's letters
	WrongScript int                  `json:"wrong_script"`
	WrongLines  []int                `json:"wrong_script_lines"` // the first few
	NotNFC      int                  `json:"not_nfc"`
	ZWJ         int                  `json:"zwj"`
	ZWNJ        int                  `json:"zwnj"`

	lengths map[int]int
	census  indic.Census
}

func newSide(language string) *Side {
	return &Side{Language: language, Scripts: map[indic.Script]int{}, WrongLines: []int{}, lengths: map[int]int{}}
}

func (s *Side) add(text string, line int) {
	words := 0
	for range strings.FieldsSeq(text) {
		words++
	}
	s.Words += words
	if s.lengths[words]++; words > s.Longest {
		s.Longest, s.LongestLine = words, line
	}
	if script := indic.MainScript(text); script != "" {
		s.Scripts[script]++
		if expected, known := indic.ScriptOf(s.Language); known && script != expected {
			if s.WrongScript++; s.WrongScript <= listedWrong {
				s.WrongLines = append(s.WrongLines, line)
			}
		}
	}
	s.NotNFC += count(!norm.NFC.IsNormalString(text))
	s.ZWJ += count(strings.Contains(text, "\u200d"))
	s.ZWNJ += count(strings.Contains(text, "\u200c"))
	s.census.Add(text)
}

func (s *Side) finish(rows int) {
	s.Mean = float64(s.Words) / float64(max(rows, 1))
	shorter := 0
	for _, length := range slices.Sorted(maps.Keys(s.lengths)) {
		if shorter += s.lengths[length]; 2*shorter >= rows {
			s.Median = length
			return
		}
	}
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
