package analysis

import (
	"strings"
	"sync"

	"anuvad/experiments/indic"
	"anuvad/experiments/metrics"
)

// A word is a place in the lexicon.
type word uint32

// A lexicon numbers the words of a comparison, so that counting and searching compare no text.
type lexicon struct {
	tokenizer metrics.Tokenizer
	numbers   map[string]word
	texts     []string
	forms     func() []searchForms // made at the first search
}

func newLexicon(tokenizer metrics.Tokenizer) *lexicon {
	l := &lexicon{tokenizer: tokenizer, numbers: map[string]word{}}
	l.forms = sync.OnceValue(l.makeSearchForms)
	return l
}

func (l *lexicon) number(text string) word {
	number, known := l.numbers[text]
	if !known {
		number, text = word(len(l.texts)), strings.Clone(text) // or it would keep its whole line in memory
		l.numbers[text], l.texts = number, append(l.texts, text)
	}
	return number
}

func (l *lexicon) join(words []word) string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = l.texts[w]
	}
	return strings.Join(texts, " ")
}

// group numbers the words anew, giving one number to those that have the same key.
func (l *lexicon) group(key func(string) string) (byWord grouping, byKey map[string]word) {
	byWord, byKey = make(grouping, len(l.texts)), make(map[string]word, len(l.texts))
	for w, text := range l.texts {
		text = key(text)
		number, known := byKey[text]
		if !known {
			number = word(len(byKey))
			byKey[text] = number
		}
		byWord[w] = number
	}
	return byWord, byKey
}

// spellings groups the words that differ only in their encoding. It is nil if no two do.
func (l *lexicon) spellings() grouping {
	byWord, byKey := l.group(indic.Unify)
	if len(byKey) == len(byWord) {
		return nil
	}
	return byWord
}

// A grouping gives each word the number of its group.
type grouping []word

func (g grouping) unify(words []word) []word {
	groups := make([]word, len(words))
	for i, w := range words {
		groups[i] = g[w]
	}
	return groups
}

// fold drops the differences that a reader does not count: letter case and encoding.
func fold(text string) string { return strings.ToLower(indic.Unify(text)) }
