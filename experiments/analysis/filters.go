package analysis

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Filter is a way to narrow the sentences. A Query writes it as its name, or as name=value.
type Filter struct {
	Name  string
	Value string // what to put after the name, if it takes anything
	Help  string

	build func(s *Selection, value string) (test, error)
}

// A test says whether to keep a sentence.
type test func(i int) bool

const exampleRange = "3, 5-9 or 20+"

// rareBelow is the frequency from which a word is no longer rare.
const rareBelow = 5

// PhotoFilter names the filter that keeps the sentences with a photo.
const PhotoFilter = "photo"

// TagsFilter names the filter that keeps the sentences whose output the object tags changed.
const TagsFilter = "tags"

// Filters lists every filter.
var Filters = []Filter{
	{"differ", "", "the two outputs are not the same", func(s *Selection, _ string) (test, error) {
		baseline, system := s.Systems[s.Baseline].output, s.Systems[s.System].output
		return func(i int) bool { return !baseline.sameLine(system, i) }, s.needPair()
	}},
	{"length", exampleRange, "the reference has this many words", func(s *Selection, value string) (test, error) {
		lengths, err := parseSpan(value)
		return func(i int) bool { return lengths.holds(len(s.target().words(i))) }, err
	}},
	{"rare", "", fmt.Sprintf("the reference has a word with a frequency under %d", rareBelow), func(s *Selection, _ string) (test, error) {
		return s.hasFrequency(span{0, rareBelow - 1}, s.target()), nil
	}},
	{"frequency", exampleRange, "the reference or an output has a word this frequent", func(s *Selection, value string) (test, error) {
		times, err := parseSpan(value)
		return s.hasFrequency(times, slices.DeleteFunc(s.columns(), func(c *column) bool { return c == s.source })...), err
	}},
	{"repetition", "", "an output repeats itself", hasFault(loops)},
	{"script", "", "an output is in the wrong script", hasFault(wrongScript)},
	{"spelling", "", "an output has a right word in another encoding", hasFault(respelt)},
	{"seen", "", "the sentence is in the training data", isSeen(true)},
	{"unseen", "", "the sentence is not in the training data", isSeen(false)},
	{"marked", "", "an output is marked", func(s *Selection, category string) (test, error) {
		return func(i int) bool {
			return slices.ContainsFunc(s.Marks.On(i), func(m Mark) bool { return category == "" || strings.EqualFold(m.Category, category) })
		}, nil
	}},
	{PhotoFilter, "", "the sentence's photo was found", func(s *Selection, _ string) (test, error) {
		return func(i int) bool { return s.Region(i).Path != "" }, nil
	}},
	{TagsFilter, "", "the object tags changed an output", func(s *Selection, _ string) (test, error) {
		return s.changedByTags()
	}},
	{"ngram", "words", "the reference has these words in a row", func(s *Selection, value string) (test, error) {
		words := strings.Fields(value)
		if len(words) == 0 || len(words) > maxSearchWords {
			return nil, fmt.Errorf("it takes 1 to %d words", maxSearchWords)
		}
		wanted := s.lexicon.exactly(words)
		s.sought = append(s.sought, wanted)
		return func(i int) bool { return wanted.find(s.target().words(i), 0) >= 0 }, nil
	}},
	{"line", exampleRange, "the sentence is on one of these lines", func(_ *Selection, value string) (test, error) {
		lines, err := parseSpan(value)
		return func(i int) bool { return lines.holds(i + 1) }, err
	}},
}

// FilterName is the name in a filter as a Query writes it.
func FilterName(filter string) string {
	name, _, _ := strings.Cut(filter, "=")
	return strings.ToLower(strings.TrimSpace(name))
}

func (s *Selection) parseFilter(text string) (test, error) {
	_, value, _ := strings.Cut(text, "=")
	var names []string
	for _, filter := range Filters {
		if names = append(names, filter.Name); filter.Name != FilterName(text) {
			continue
		}
		if value != "" && filter.Value == "" && filter.Name != "marked" {
			return nil, fmt.Errorf("filter %s takes no value", filter.Name)
		}
		keep, err := filter.build(s, strings.TrimSpace(value))
		if err != nil {
			return nil, fmt.Errorf("filter %s: %w", filter.Name, err)
		}
		return keep, nil
	}
	return nil, fmt.Errorf("unknown filter %q; there are %s", text, strings.Join(names, ", "))
}

func (s *Selection) needPair() error {
	if s.Baseline == s.System {
		return errors.New("it takes two systems")
	}
	return nil
}

func (c *Comparison) hasFrequency(times span, columns ...*column) test {
	fits := func(w word) bool { return times.holds(int(c.frequency[w])) }
	return func(i int) bool {
		return slices.ContainsFunc(columns, func(in *column) bool { return slices.ContainsFunc(in.words(i), fits) })
	}
}

func hasFault(kind fault) func(*Selection, string) (test, error) {
	return func(s *Selection, _ string) (test, error) {
		return func(i int) bool {
			for k := range s.Systems {
				if s.Systems[k].faults[i]&kind != 0 {
					return true
				}
			}
			return false
		}, nil
	}
}

func isSeen(wanted bool) func(*Selection, string) (test, error) {
	return func(s *Selection, _ string) (test, error) {
		return func(i int) bool { return s.training.seen(i) == wanted }, s.needTraining()
	}
}
