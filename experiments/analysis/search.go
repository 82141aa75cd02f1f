package analysis

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"anuvad/experiments/indic"
)

// A phrase is words in a row; each place lists, by word of the lexicon, those that may stand there.
type phrase [][]bool

// find returns where the phrase first starts in words at or after from, or -1.
func (p phrase) find(words []word, from int) int {
next:
	for at := from; at+len(p) <= len(words); at++ {
		for k, fits := range p {
			if !fits[words[at+k]] {
				continue next
			}
		}
		return at
	}
	return -1
}

// searchForms are the texts that a word is found by. Few keyboards type ten scripts, so one is its romanised form.
type searchForms struct{ folded, plain string }

func (l *lexicon) makeSearchForms() []searchForms {
	forms := make([]searchForms, l.len())
	for w, text := range l.all {
		forms[w].folded = fold(text)
		forms[w].plain = withoutAccents(indic.Romanise(forms[w].folded))
	}
	return forms
}

func withoutAccents(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) || r == ':' {
			return -1
		}
		return r
	}, norm.NFD.String(text))
}

// maxSearchWords bounds a search, which costs a pass over the lexicon for each word.
const maxSearchWords = 32

// search makes the phrase whose words each hold the corresponding word of text. It is nil if text has none.
func (l *lexicon) search(text string) (p phrase) {
	wanted := l.tokenizer.Words(fold(text))
	for _, part := range wanted[:min(len(wanted), maxSearchWords)] {
		plain := withoutAccents(part)
		romanised := plain != "" && !indic.HasIndic(part)
		fits := make([]bool, l.len())
		for w, forms := range l.forms() {
			fits[w] = strings.Contains(forms.folded, part) || romanised && strings.Contains(forms.plain, plain)
		}
		p = append(p, fits)
	}
	return p
}

// exactly makes the phrase of just these words.
func (l *lexicon) exactly(texts []string) (p phrase) {
	for _, text := range texts {
		fits := make([]bool, l.len())
		if w, known := l.find(text); known {
			fits[w] = true
		}
		p = append(p, fits)
	}
	return p
}
