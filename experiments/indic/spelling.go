package indic

import (
	"strings"
	"unicode/utf8"
)

// Spelling says how one body of text writes the letters that have several encodings. It maps a letter's unified form
// to the form used there, both as code points ("U+09AF U+09BC" to "U+09DF"), since the two look the same and an editor
// might normalise them. A letter that is not in it is written as Unify writes it.
type Spelling map[string]string

// Unify writes every letter that has several encodings in one of them: Unicode's NFC form for nukta letters and
// two-part vowels, and the single character for chillus and khanda ta. All else, other scripts too, is left alone.
func Unify(text string) string { return Spelling(nil).Apply(text) }

// Apply rewrites text, however it is spelt, in this spelling.
func (s Spelling) Apply(text string) string {
	var out strings.Builder
	copied := 0
	for at, found := nextForm(text, 0); found != nil; at, found = nextForm(text, at+len(found.text)) {
		if wanted := s.formOf(found.letter); wanted != found {
			if copied == 0 {
				out.Grow(len(text) + len(text)/8)
			}
			out.WriteString(text[copied:at])
			out.WriteString(wanted.text)
			copied = at + len(found.text)
		}
	}
	if copied == 0 {
		return text
	}
	out.WriteString(text[copied:])
	return out.String()
}

func (s Spelling) formOf(l *letter) *form {
	if codes, ok := s[l.forms[0].codes]; ok {
		for _, f := range l.forms {
			if f.codes == codes {
				return f
			}
		}
	}
	return l.forms[0]
}

// nextForm finds the first encoding of such a letter at or after a byte offset, the longest if several start there.
func nextForm(text string, from int) (int, *form) {
	const leadByte, width = 0xE0, 3 // of every Indic character in UTF-8
	for at := from; at+width <= len(text); at++ {
		if text[at] != leadByte {
			continue
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		if !isIndic(r) {
			continue
		}
		for _, f := range formsByFirstRune[r-firstIndic] {
			if strings.HasPrefix(text[at:], f.text) {
				return at, f
			}
		}
		at += size - 1
	}
	return 0, nil
}

// LearnSpelling finds the spelling that references use most.
func LearnSpelling(references []string) Spelling {
	var census Census
	for _, reference := range references {
		census.Add(reference)
	}
	return census.Spelling()
}
