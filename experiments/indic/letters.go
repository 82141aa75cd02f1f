package indic

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A letter has several encodings that look the same. The first form is the unified one, and letters of one kind and
// script list their forms in matching order.
type letter struct {
	kind  string
	forms []*form
}

type form struct {
	text   string
	codes  string // such as "U+09AF U+09BC"
	letter *letter
}

var (
	letters          = append(canonicalLetters(), joinerLetters()...)
	formsByFirstRune = indexForms(letters)
)

func newLetter(kind string, texts ...string) *letter {
	l := &letter{kind: kind}
	for _, text := range texts {
		if !slices.ContainsFunc(l.forms, func(f *form) bool { return f.text == text }) {
			codes := strings.Trim(fmt.Sprintf("%U", []rune(text)), "[]")
			l.forms = append(l.forms, &form{text: text, codes: codes, letter: l})
		}
	}
	return l
}

func (l *letter) script() Script { return MainScript(l.forms[0].text) }

// canonicalLetters are those whose forms Unicode itself calls equivalent.
func canonicalLetters() []*letter {
	var found []*letter
	for r := rune(firstIndic); isIndic(r); r++ {
		whole := string(r)
		parts := []rune(norm.NFD.String(whole))
		last := len(parts) - 1
		if last == 0 {
			continue
		}
		unified, kind := norm.NFC.String(whole), "two-part vowel"
		if parts[last]%blockSize == nukta {
			kind = "nukta"
			if unified == whole {
				kind = "composed nukta" // NFC joins these three and splits the others, so one habit writes them differently
			}
		}
		halfComposed := norm.NFC.String(string(parts[:last])) + string(parts[last])
		found = append(found, newLetter(kind, unified, whole, string(parts), halfComposed))
	}
	return found
}

// joinerLetters got a character of their own late, and were written with a virama and ZWJ until then.
func joinerLetters() []*letter {
	chillu := func(atomic, consonant rune) *letter {
		return newLetter("chillu", string(atomic), string(consonant)+"\u0d4d\u200d")
	}
	return []*letter{
		chillu('ൺ', 'ണ'), chillu('ൻ', 'ന'), chillu('ർ', 'ര'), chillu('ൽ', 'ല'), chillu('ൾ', 'ള'), chillu('ൿ', 'ക'),
		newLetter("conjunct nta", "\u0d28\u0d4d\u0d31", "\u0d7b\u0d4d\u0d31", "\u0d28\u0d4d\u200d\u0d4d\u0d31"),
		newLetter("khanda ta", "\u09ce", "\u09a4\u09cd\u200d"),
		newLetter("eyelash ra", "\u0931\u094d", "\u0930\u094d\u200d", "\u0930\u093c\u094d"),
	}
}

func indexForms(letters []*letter) *[blocks * blockSize][]*form {
	var index [blocks * blockSize][]*form
	for _, l := range letters {
		for _, f := range l.forms {
			first := []rune(f.text)[0] - firstIndic
			index[first] = append(index[first], f)
			slices.SortStableFunc(index[first], func(a, b *form) int { return len(b.text) - len(a.text) })
		}
	}
	return &index
}
