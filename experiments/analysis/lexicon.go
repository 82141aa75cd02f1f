package analysis

import (
	"hash/maphash"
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
	letters   strings.Builder      // of all words, end to end: the collector would visit a string for each
	bounds    []int                // in letters, of each word and of the end
	slots     []word               // a hash table of each word plus 1, in a sixth of the memory of a map
	forms     func() []searchForms // made at the first search
}

func newLexicon(tokenizer metrics.Tokenizer) *lexicon {
	l := &lexicon{tokenizer: tokenizer, bounds: []int{0}, slots: make([]word, 1024)}
	l.forms = sync.OnceValue(l.makeSearchForms)
	return l
}

func (l *lexicon) len() int { return len(l.bounds) - 1 }

func (l *lexicon) text(w word) string { return l.letters.String()[l.bounds[w]:l.bounds[w+1]] }

func (l *lexicon) all(yield func(word, string) bool) {
	for w := range word(l.len()) {
		if !yield(w, l.text(w)) {
			return
		}
	}
}

var hashSeed = maphash.MakeSeed()

// slot is where a word is, or else where it would go.
func (l *lexicon) slot(text string) *word {
	for at := maphash.String(hashSeed, text); ; at++ {
		if slot := &l.slots[at&uint64(len(l.slots)-1)]; *slot == 0 || l.text(*slot-1) == text {
			return slot
		}
	}
}

func (l *lexicon) find(text string) (w word, known bool) {
	slot := *l.slot(text)
	return slot - 1, slot > 0
}

func (l *lexicon) number(text string) word {
	if l.len() > len(l.slots)*2/3 {
		l.slots = make([]word, 2*len(l.slots))
		for w, text := range l.all {
			*l.slot(text) = w + 1
		}
	}
	slot := l.slot(text)
	if *slot == 0 {
		l.letters.WriteString(text)
		l.bounds = append(l.bounds, l.letters.Len())
		*slot = word(l.len())
	}
	return *slot - 1
}

func (l *lexicon) join(words []word) string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = l.text(w)
	}
	return strings.Join(texts, " ")
}

// group gives one number to the words that have the same key: that of the word which is the key, where there is one.
// So few keys need a map of their own.
func (l *lexicon) group(key func(string) string) (byWord grouping, byKey func(string) (word, bool)) {
	others := map[string]word{}
	byKey = func(text string) (word, bool) {
		number, known := l.find(text)
		if !known {
			number, known = others[text]
		}
		return number, known
	}
	byWord = make(grouping, l.len())
	for w, text := range l.all {
		text = key(text)
		number, known := byKey(text)
		if !known {
			number, others[text] = w, w
		}
		byWord[w] = number
	}
	return byWord, byKey
}

// spellings groups the words that differ only in their encoding. It is nil if no two do.
func (l *lexicon) spellings() grouping {
	byWord, _ := l.group(indic.Unify)
	for w, group := range byWord {
		if group != word(w) {
			return byWord
		}
	}
	return nil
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
