package metrics

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Tokenizer names a way to split a line into words.
type Tokenizer string

// The tokenisers. TokenizerIndic is the Indic NLP Library's; the others are sacreBLEU's.
const (
	Tokenizer13a   Tokenizer = "13a"
	TokenizerIntl  Tokenizer = "intl"
	TokenizerIndic Tokenizer = "indic"
	TokenizerNone  Tokenizer = "none"
)

// Tokenizers lists the tokenisers, the default first.
func Tokenizers() []Tokenizer {
	return []Tokenizer{Tokenizer13a, TokenizerIntl, TokenizerIndic, TokenizerNone}
}

// ParseTokenizer reads a tokeniser's name in any letter case.
func ParseTokenizer(name string) (Tokenizer, error) {
	return parseChoice("tokeniser", name, Tokenizers())
}

// Words splits line as BLEU does. The zero Tokenizer is 13a.
func (t Tokenizer) Words(line string) []string { return t.Splitter()(line) }

// Splitter is Words for many lines, on one goroutine. The slice that it returns lasts until the next call.
func (t Tokenizer) Splitter() func(line string) []string { return (&splitter{tokenizer: t}).split }

// splitter tokenises line after line with the same buffers. Its words last until the next call.
type splitter struct {
	tokenizer   Tokenizer
	words       []string
	marks, next []mark
}

func (s *splitter) split(line string) []string {
	line = strings.TrimRightFunc(line, isSpace)
	switch s.tokenizer {
	case TokenizerNone:
		return s.fields(line)
	case TokenizerIndic:
		return s.fields(spaceIndic(line))
	case TokenizerIntl:
		return s.applyRules(line, intlClasses, intlRules)
	default:
		return s.applyRules(unescape13a(line), classes13a, rules13a)
	}
}

func (s *splitter) fields(line string) []string {
	s.words = slices.AppendSeq(s.words[:0], strings.FieldsFuncSeq(line, isSpace))
	return s.words
}

// isSpace is Python's notion of white space, which adds the ASCII separators to Unicode's.
func isSpace(r rune) bool {
	if r > '\u00a0' && r < '\u1680' { // the Indic scripts, without a table search
		return false
	}
	return unicode.IsSpace(r) || r >= 0x1c && r <= 0x1f
}

func isASCIIPunctuation(r rune) bool {
	return r >= '!' && r <= '/' || r >= ':' && r <= '@' || r >= '[' && r <= '`' || r >= '{' && r <= '~'
}

// unescape13a applies mteval's replacements one after another, so "&amp;lt;" becomes "<".
func unescape13a(line string) string {
	for _, pair := range [...][2]string{
		{"<skipped>", ""}, {"-\n", ""}, {"&quot;", `"`}, {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"},
	} {
		line = strings.ReplaceAll(line, pair[0], pair[1])
	}
	return line
}

// isIndicPunctuation holds for ASCII's marks but the backslash, the dandas, and the stops of Meetei
// Mayek and Ol Chiki.
func isIndicPunctuation(r rune) bool {
	switch r {
	case '।', '॥', '\u1c7e', '\u1c7f', '\uaaf0', '\uaaf1':
		return true
	}
	return isASCIIPunctuation(r) && r != '\\' || r >= '\uabeb' && r <= '\uabef'
}

var spacedNumber = regexp.MustCompile(`(?:[0-9]+ [,.:/] )+[0-9]+`)

// spaceIndic sets punctuation apart, then joins numbers and dates up again.
func spaceIndic(line string) string {
	var spaced strings.Builder
	spaced.Grow(len(line) + len(line)/4)
	var gap, afterDigit, markAfterDigit bool
	for _, r := range line {
		if r == ' ' || r == '\t' {
			gap = true
			continue
		}
		punctuation := isIndicPunctuation(r)
		if (gap || punctuation) && spaced.Len() > 0 {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		markAfterDigit = markAfterDigit || punctuation && afterDigit
		gap, afterDigit = punctuation, r >= '0' && r <= '9'
	}
	text := spaced.String()
	if !markAfterDigit {
		return text
	}
	var joined strings.Builder
	done := 0
	for _, number := range spacedNumber.FindAllStringIndex(text, -1) {
		if number[0] == 0 {
			continue // the library leaves a number that opens the line in pieces
		}
		joined.WriteString(text[done:number[0]])
		joined.WriteString(strings.ReplaceAll(text[number[0]:number[1]], " ", ""))
		done = number[1]
	}
	return joined.String() + text[done:]
}
