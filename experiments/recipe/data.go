package recipe

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"anuvad/experiments/corpus"
)

// Two names that a phase may use in place of a corpus's.
const (
	allCorpora  = "all"
	pathCorpora = "data" // those found at data.path
)

// data is the [data] table.
type data struct {
	Path      string               `toml:"path"`
	Images    []string             `toml:"images"`
	Tags      []string             `toml:"tags"`
	Detector  string               `toml:"detector"`
	Languages []string             `toml:"languages"`
	Corpora   map[string]*declared `toml:"corpora"`
	Roles     map[string]*string   `toml:"roles"`
	HoldOut   holdOut              `toml:"hold_out"`
}

// declared is a corpus that a recipe names. With no files, it gives a weight to one found at data.path.
type declared struct {
	Path        string               `toml:"path"`
	Languages   []string             `toml:"languages"`
	Train       []string             `toml:"train"`
	Dev         []string             `toml:"dev"`
	Test        []string             `toml:"test"`
	Challenge   []string             `toml:"challenge"`
	Splits      map[string]*[]string `toml:"splits"`
	Weight      float64              `toml:"weight"`
	Tags        string               `toml:"tags"` // for text that has none: synthetic or none
	Monolingual string               `toml:"monolingual"`
	// StandsFor is a paper's corpus. If the files' paths do not have that name, the scores are marked.
	StandsFor string `toml:"stands_for"`

	IsMonolingual bool // the key is there, even if it names no file yet
}

type holdOut struct {
	From string `toml:"from"`
	Dev  int    `toml:"dev"`
	Test int    `toml:"test"`
	Seed int64  `toml:"seed"`
}

// shelf is the text that a [data] table comes to.
type shelf struct {
	sources   []corpus.Source
	atPath    []string // the corpora found at data.path
	roles     map[string]*string
	generated bool
	standIns  []string // corpora that are not those that they stand for
}

func (d data) open(files *library) (shelf, error) {
	s := shelf{roles: d.Roles}
	if d.Path != "" {
		found, err := corpus.Discover(d.Path)
		if err != nil {
			return s, err
		}
		s.sources, s.atPath = found, corporaOf(found)
	}
	names := slices.Sorted(maps.Keys(d.Corpora))
	for _, name := range names {
		sources, err := d.Corpora[name].sources(name)
		if err != nil {
			return s, fmt.Errorf("data.corpora.%s: %w", name, err)
		}
		s.sources, s.standIns = append(s.sources, sources...), append(s.standIns, d.Corpora[name].standIn(sources)...)
	}
	if !slices.ContainsFunc(s.sources, func(source corpus.Source) bool { return source.Format != corpus.Monolingual }) {
		s.sources, s.generated = append(corpus.Scenes(1), s.sources...), true
	}
	for _, name := range names {
		if c := d.Corpora[name]; s.generated && (c.IsMonolingual || c.Tags != "") && !slices.Contains(corporaOf(s.sources), name) {
			s.sources = append(s.sources, scenesAs(name, c.IsMonolingual)...)
		}
		if err := s.weigh(name, d.Corpora[name]); err != nil {
			return s, err
		}
	}
	if err := cmp.Or(setImages(s.sources, d.Images), s.keepLanguages(d.Languages)); err != nil {
		return s, err
	}
	if err := s.checkMonolingual(); err != nil {
		return s, err
	}
	s.dropUntaggedSplits(d)
	err := s.holdOut(d, files)
	return s, err
}

func (c declared) sources(name string) ([]corpus.Source, error) {
	if c.IsMonolingual {
		return c.monolingualSources(name)
	}
	var sources []corpus.Source
	splits := map[string]*[]string{corpus.Train: &c.Train, corpus.Dev: &c.Dev, corpus.Test: &c.Test, corpus.Challenge: &c.Challenge}
	maps.Copy(splits, c.Splits)
	if c.Path != "" {
		found, err := corpus.Discover(c.Path)
		if err != nil {
			return nil, err
		}
		sources = slices.DeleteFunc(found, func(s corpus.Source) bool { return splits[s.Split] != nil && len(*splits[s.Split]) > 0 })
		for i := range sources {
			sources[i].Corpus = name
		}
	}
	for _, split := range slices.Sorted(maps.Keys(splits)) {
		if !plainName.MatchString(split) {
			return nil, fmt.Errorf("the split %q needs a name of letters, digits, - and _", split)
		}
		if files := *splits[split]; len(files) > 0 {
			source, err := corpus.Declare(name, split, c.Languages, files)
			if err != nil {
				return nil, err
			}
			sources = append(sources, source)
		}
	}
	if len(sources) == 0 && len(c.Languages) > 0 {
		return nil, fmt.Errorf("it has languages and no files: give it train = [FILE, FILE], or a path")
	}
	if len(sources) > 0 && (name == allCorpora || name == pathCorpora) {
		return nil, fmt.Errorf("phases use the name %q for a group of corpora: choose another", name)
	}
	return sources, nil
}

// standIn says that a corpus plays the one that it stands for, unless it is that one.
func (c declared) standIn(sources []corpus.Source) []string {
	letters := func(text string) string { return strings.ToLower(notAlphanumeric.ReplaceAllString(text, "")) }
	if len(sources) == 0 || strings.Contains(letters(sources[0].Files[0]), letters(c.StandsFor)) {
		return nil
	}
	return []string{filepath.Base(cmp.Or(c.Path, sources[0].Files[0])) + " stands in for " + c.StandsFor}
}

var notAlphanumeric = regexp.MustCompile(`[^\pL\pN/]`)

func (s *shelf) weigh(name string, c *declared) error {
	key, weight, place := "data.corpora."+name, c.Weight, "path=DIR"
	if c.IsMonolingual {
		place = "monolingual=FILE"
	}
	if have := corporaOf(s.sources); !s.generated && !slices.Contains(have, name) {
		return fmt.Errorf("%s has no files, and the data has only %s: say where it is with --set %s.%s", key, strings.Join(have, ", "), key, place)
	}
	for i, source := range s.sources {
		if source.Corpus == name && source.Split == corpus.Train && weight != 0 {
			s.sources[i].Weight = weight
		}
	}
	return nil
}

// keepLanguages drops the text of other languages. English needs no naming.
func (s *shelf) keepLanguages(languages []string) error {
	if len(languages) == 0 {
		return nil
	}
	have := languagesOf(s.pairs())
	for _, language := range languages {
		if !slices.Contains(have, language) {
			return fmt.Errorf("data.languages has %s, and the training data has only %s", language, strings.Join(have, ", "))
		}
	}
	s.sources = slices.DeleteFunc(s.sources, func(source corpus.Source) bool {
		return slices.ContainsFunc(source.Languages, func(l string) bool { return l != "en" && !slices.Contains(languages, l) })
	})
	return nil
}

// pairs lists the language pairs that have training text, each once, with English first where it is one of the two.
func (s shelf) pairs() []corpus.Direction {
	var pairs []corpus.Direction
	for _, source := range s.sources {
		pair := source.Direction()
		if pair.To == "en" {
			pair = pair.Reverse()
		}
		if source.Split == corpus.Train && !slices.Contains(pairs, pair) && !slices.Contains(pairs, pair.Reverse()) {
			pairs = append(pairs, pair)
		}
	}
	slices.SortFunc(pairs, func(a, b corpus.Direction) int { return cmp.Compare(a.String(), b.String()) })
	return pairs
}

// holdOut takes a dev set, and a test set if asked, out of the training text of each pair that has none.
func (s *shelf) holdOut(d data, files *library) error {
	ask, used := d.HoldOut, holdOut{}
	for _, pair := range s.pairs() {
		index := func(split, name string) int {
			return slices.IndexFunc(s.sources, func(source corpus.Source) bool {
				return source.Split == split && source.Serves(pair) && source.Format != corpus.Monolingual && cmp.Or(name, source.Corpus) == source.Corpus
			})
		}
		take := corpus.HoldOut{Seed: ask.Seed}
		needsDev := index(corpus.Dev, "") < 0
		if index(corpus.Test, "") < 0 {
			take.Test = ask.Test
		}
		if !needsDev && take.Test == 0 {
			continue
		}
		from := ask.From
		if tagged := slices.IndexFunc(s.sources, func(source corpus.Source) bool {
			return source.Split == corpus.Train && source.Serves(pair) && d.keepsOwnTags(source)
		}); tagged >= 0 {
			from = cmp.Or(from, s.sources[tagged].Corpus)
		}
		i := index(corpus.Train, from)
		if i < 0 {
			return fmt.Errorf("data.hold_out.from = %q has no training text for %s", ask.From, pair)
		}
		rows, err := files.rows(s.sources[i])
		if err != nil {
			return err
		}
		if needsDev {
			take.Dev = cmp.Or(ask.Dev, max(1, min(1000, rows/10)))
		}
		if take.Dev+take.Test >= rows {
			return fmt.Errorf("data.hold_out takes %d pairs from %s, which has %d for %s", take.Dev+take.Test, s.sources[i].Corpus, rows, pair)
		}
		s.sources = slices.Replace(s.sources, i, i+1, s.sources[i].Hold(take)...)
		used.Dev, used.Test = used.Dev+take.Dev, used.Test+take.Test
	}
	if ask.Dev > 0 && used.Dev == 0 {
		return fmt.Errorf("data.hold_out.dev is for data with no dev set, and this has one")
	} else if ask.Test > 0 && used.Test == 0 {
		return fmt.Errorf("data.hold_out.test is for data with no test set, and this has one")
	}
	return nil
}

// pick returns the training or the held-out sources of the named corpora that serve the directions. No names is all.
// The built-in scenes play every part.
func (s shelf) pick(names []string, training bool, directions []corpus.Direction) ([]corpus.Source, error) {
	ofKind := slices.DeleteFunc(slices.Clone(s.sources), func(source corpus.Source) bool { return (source.Split == corpus.Train) != training })
	have := corporaOf(ofKind)
	needed := corpus.Dev
	if training {
		needed = corpus.Train
	}
	var wanted []string
	for _, name := range names {
		switch role := s.roles[name]; {
		case name == allCorpora || s.generated:
			wanted = append(wanted, have...)
		case name == pathCorpora && len(s.atPath) == 0:
			return nil, fmt.Errorf("it reads data.path, which is not set: give --data DIR")
		case name == pathCorpora:
			wanted = append(wanted, s.atPath...)
		case role != nil && !slices.Contains(have, *role):
			return nil, fmt.Errorf("data.roles.%s = %q, and the %[4]s pairs are in %[3]s: choose one with --set data.roles.%[1]s=NAME", name, *role, strings.Join(have, ", "), needed)
		case role != nil:
			wanted = append(wanted, *role)
		case slices.Contains(have, name):
			wanted = append(wanted, name)
		default:
			return nil, fmt.Errorf("there are no %s pairs in a corpus %q: choose from %s", needed, name, strings.Join(have, ", "))
		}
	}
	picked := slices.DeleteFunc(ofKind, func(source corpus.Source) bool {
		return len(names) > 0 && !slices.Contains(wanted, source.Corpus) || !slices.ContainsFunc(directions, source.Serves)
	})
	for _, direction := range directions {
		if !slices.ContainsFunc(picked, func(s corpus.Source) bool { return s.Split == needed && s.Serves(direction) && s.HasReferences() }) {
			return nil, fmt.Errorf("there are no %s pairs for %s in %s: narrow data.languages, or add them", needed, direction, cmp.Or(strings.Join(wanted, ", "), "the data"))
		}
	}
	return picked, nil
}

// notice says what a reader of the scores must know about the data.
func (s shelf) notice() string {
	if s.generated {
		return "The built-in scenes are generated text: these are not the paper's scores."
	}
	standIns := slices.Clone(s.standIns)
	for _, role := range slices.Sorted(maps.Keys(s.roles)) {
		if *s.roles[role] != role {
			standIns = append(standIns, *s.roles[role]+" stands in for "+role)
		}
	}
	if len(standIns) == 0 {
		return ""
	}
	return "Stand-in data (" + strings.Join(standIns, ", ") + "): these are not the paper's scores."
}

func corporaOf(sources []corpus.Source) []string {
	var names []string
	for _, source := range sources {
		names = append(names, source.Corpus)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
