package screen

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// isIndic covers the blocks from Devanagari to Malayalam.
func isIndic(r rune) bool { return 0x0900 <= r && r <= 0x0D7F }

// cutAroundIndic splits text so that the middle runs from its first Indic letter to its last, with any joiner after it.
func cutAroundIndic(text string) (before, middle, after string) {
	start := strings.IndexFunc(text, isIndic)
	if start < 0 {
		return text, "", ""
	}
	end := strings.LastIndexFunc(text, isIndic) + len("क")
	after = strings.TrimLeft(text[end:], "\u200c\u200d")
	return text[:start], text[start : len(text)-len(after)], after
}

// clusterEnds gives the byte offsets at which the first clusters of text end, at most limit of them. A cluster is what
// is drawn as one shape, and so can be neither cut nor coloured in part.
func clusterEnds(text string, limit int) []int {
	var ends []int
	for clusters := graphemes.FromString(text); clusters.Next(); {
		switch {
		case len(ends) > 0 && joinsAcross(text, clusters.Start()):
			ends[len(ends)-1] = clusters.End()
		case len(ends) >= limit:
			return ends
		default:
			ends = append(ends, clusters.End())
		}
	}
	return ends
}

// joinsAcross finds the conjuncts that Unicode's grapheme rules leave out: those of Gurmukhi and Kannada.
func joinsAcross(text string, at int) bool {
	last, _ := utf8.DecodeLastRuneInString(text[:at])
	next, _ := utf8.DecodeRuneInString(text[at:])
	return (last == '\u0a4d' || last == '\u0ccd') && isIndic(next) && unicode.IsLetter(next)
}
