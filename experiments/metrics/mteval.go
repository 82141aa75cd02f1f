package metrics

import (
	"sync"
	"unicode"
)

// The 13a and intl tokenisers are defined as a series of regular-expression substitutions, each of
// which puts spaces around one character. This file runs them over a line's character classes, so
// that no text is copied and the words are slices of the line.

type class uint8

const (
	space  class = 1 << iota
	digit        // keeps the stop in 3.14 attached
	stop         // set apart unless it is between digits
	dash         // set apart after a digit
	symbol       // always set apart
	other

	anything = space | digit | stop | dash | symbol | other
)

// mark is one character of a line, or a space inserted at that byte offset.
type mark struct {
	offset int32
	class  class
}

// rule sets apart a character of class target, given a neighbour of the class named. Like a regular
// expression it consumes the neighbour too, which then cannot be part of the next match.
type rule struct{ before, target, after class }

var (
	rules13a = []rule{
		{target: symbol},
		{before: anything &^ digit, target: stop},
		{target: stop, after: anything &^ digit},
		{before: digit, target: dash},
	}
	intlRules = []rule{rules13a[1], rules13a[2], rules13a[0]}
)

// classifier sorts characters for one tokeniser.
type classifier struct {
	of     func(rune) class
	padded bool                 // the line is read as if it had a space at each end
	table  func() *[0xe00]class // of, worked out once as far as the last Indic script
}

func newClassifier(of func(rune) class, padded bool) classifier {
	return classifier{of, padded, sync.OnceValue(func() *[0xe00]class {
		var table [0xe00]class
		for r := range table {
			table[r] = of(rune(r))
		}
		return &table
	})}
}

var classes13a = newClassifier(func(r rune) class {
	switch {
	case isSpace(r):
		return space
	case r >= '0' && r <= '9':
		return digit
	case r == '.' || r == ',':
		return stop
	case r == '-':
		return dash
	case isASCIIPunctuation(r) && r != '\'':
		return symbol
	}
	return other
}, true)

var intlClasses = newClassifier(func(r rune) class {
	switch {
	case isSpace(r):
		return space
	case unicode.IsNumber(r):
		return digit
	case unicode.IsPunct(r):
		return stop
	case unicode.IsSymbol(r):
		return symbol
	}
	return other
}, false)

func (s *splitter) applyRules(line string, classes classifier, rules []rule) []string {
	present := s.classify(line, classes)
	for _, rule := range rules {
		if present&rule.target != 0 {
			s.marks, s.next = rule.apply(s.next[:0], s.marks, int32(len(line))), s.marks
		}
	}
	s.words = s.words[:0]
	start := int32(-1)
	for _, m := range s.marks {
		switch {
		case m.class != space && start < 0:
			start = m.offset
		case m.class == space && start >= 0:
			s.words = append(s.words, line[start:m.offset])
			start = -1
		}
	}
	if start >= 0 {
		s.words = append(s.words, line[start:])
	}
	return s.words
}

// classify fills s.marks, and returns the classes that occur.
func (s *splitter) classify(line string, classes classifier) (present class) {
	table, marks := classes.table(), s.marks[:0]
	if classes.padded {
		marks = append(marks, mark{0, space})
	}
	last := space
	for offset, r := range line {
		var c class
		if int(r) < len(table) {
			c = table[r]
		} else {
			c = classes.of(r)
		}
		if c != other || last != other { // one mark serves a run of letters: no rule looks inside it
			marks = append(marks, mark{int32(offset), c})
		}
		last = c
		present |= c
	}
	if classes.padded {
		marks = append(marks, mark{int32(len(line)), space})
	}
	s.marks = marks
	return present
}

func (r rule) apply(into, marks []mark, end int32) []mark {
	consumed := -1 // the last mark that a match took
	for i, m := range marks {
		matches := m.class == r.target && i > consumed &&
			(r.before == 0 || i-1 > consumed && marks[i-1].class&r.before != 0) &&
			(r.after == 0 || i+1 < len(marks) && marks[i+1].class&r.after != 0)
		if !matches {
			into = append(into, m)
			continue
		}
		following := end
		if i+1 < len(marks) {
			following = marks[i+1].offset
		}
		into = append(into, mark{m.offset, space}, m, mark{following, space})
		consumed = i
		if r.after != 0 {
			consumed++
		}
	}
	return into
}
