package corpus

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"anuvad/experiments/indic"
)

// Find returns the one source at path that is to be translated in a direction: anything that Discover knows, or a
// file without references. Its split is never Train, so no row is dropped.
func Find(path string, d Direction) (Source, error) {
	s, err := newSurvey(path, []string{d.From, d.To})
	if errors.Is(err, ErrOneLanguage) && !isFolder(path) {
		return s.withoutReferences(path, d)
	} else if err != nil {
		return Source{}, err
	}
	found := slices.DeleteFunc(slices.Clone(s.sources), func(source Source) bool { return !source.Serves(d) })
	if own, ok := parseLineFile(path, s.expected); len(found) == 0 && ok && own.language == d.From && !isFolder(path) {
		return s.withoutReferences(path, d) // its partners are in other languages
	}
	if held := slices.DeleteFunc(slices.Clone(found), func(source Source) bool { return source.Split == Train }); len(held) > 0 {
		found = held
	}
	switch len(found) {
	case 0:
		return Source{}, fmt.Errorf("no %s text in %s%s", d, path, listed("; it has ", s.sources, Source.String))
	case 1:
		if found[0].Split == Train {
			found[0].Split = Test
		}
		return found[0], nil
	}
	return Source{}, fmt.Errorf("%s has several %s sets%s", path, d, listed("; name one of ", found, func(s Source) string { return s.Files[0] }))
}

func (s *survey) withoutReferences(path string, d Direction) (Source, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return Source{}, err
	}
	t, err := inspectTable(path, s.expected)
	if err != nil {
		return Source{}, err
	}
	if text := t.sampleText(slices.IndexFunc(t.roles, holdsText)); indic.WrongScript(text, d.From) {
		return Source{}, fmt.Errorf("%s is in %s script, so it is not the %s to translate", path, indic.MainScript(text), indic.Name(d.From))
	}
	format := Lines
	if len(t.roles) > 1 {
		format = t.format()
	}
	source := s.describe(path, format, []string{d.From})
	if source.Split == Train {
		source.Split = Test
	}
	return source.withOwnTags(), nil
}

func listed(prefix string, sources []Source, name func(Source) string) string {
	if len(sources) == 0 {
		return ""
	}
	names := make([]string, len(sources))
	for i, source := range sources {
		names[i] = name(source)
	}
	return prefix + strings.Join(names, ", ")
}
