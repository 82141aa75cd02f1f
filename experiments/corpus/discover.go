package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"anuvad/experiments/textfile"
)

// maxDepth is how many folders down Discover looks: far enough for DIR/finalrepo/train/CORPUS/en-xx.
const maxDepth = 5

// Discover finds the sources in a folder, a table, or the line-aligned files that go with one file or stem (data/dev).
// Their paths are absolute, and they are sorted by languages, split and corpus.
func Discover(path string) ([]Source, error) {
	sources, _, err := Survey(path)
	if err != nil {
		return nil, err
	}
	seen := map[string]Source{}
	for _, s := range sources {
		if other, twice := seen[s.String()]; twice && s.Split != Train {
			return nil, fmt.Errorf("%s and %s both look like %s; move one away, or name the files in a recipe's [data]", other.Files[0], s.Files[0], s)
		}
		seen[s.String()] = s
	}
	if err := refuseUnsplitCopy(sources); err != nil {
		return nil, err
	}
	return sources, nil
}

// Survey is Discover that allows several sources of one name, and also says why it passed over files that might
// have been data.
func Survey(path string) (sources []Source, passedOver []string, err error) {
	s, err := newSurvey(path, nil)
	if err != nil {
		return nil, nil, err
	}
	if len(s.sources) == 0 {
		return nil, nil, fmt.Errorf("no parallel text in %s: %s", path, cmp.Or(strings.Join(s.passedOver, "; "),
			"expected Visual Genome files, line-aligned files like train.en and train.hi, or a TSV or CSV table"))
	}
	return s.sources, s.passedOver, nil
}

type survey struct {
	root       string
	expected   []string // languages that the caller knows to be there
	sources    []Source
	passedOver []string
}

func newSurvey(path string, expected []string) (*survey, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	s := &survey{root: path, expected: expected}
	if isFolder(path) {
		err = s.folder(path, 0)
	} else {
		s.root = filepath.Dir(path)
		err = s.file(path)
	}
	for i, source := range s.sources {
		s.sources[i] = source.withOwnTags()
	}
	rank := func(s Source) int { return slices.Index([]string{Challenge, Test, Dev, Train}, s.Split) }
	slices.SortStableFunc(s.sources, func(a, b Source) int {
		return cmp.Or(slices.Compare(a.Languages, b.Languages), rank(b)-rank(a), cmp.Compare(a.Corpus, b.Corpus))
	})
	return s, err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// list returns a folder's visible files and folders, following links. Of FILE and FILE.gz it keeps the first.
func list(folder string) (files, folders []string, err error) {
	entries, err := os.ReadDir(folder)
	present := map[string]bool{}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		switch name := entry.Name(); {
		case name[0] == '.' || name == "__MACOSX" || strings.HasSuffix(name, ".images") || present[textfile.PlainName(name)]:
		case entry.IsDir() || entry.Type()&fs.ModeSymlink != 0 && isFolder(path):
			folders = append(folders, path)
		default:
			files, present[name] = append(files, path), true
		}
	}
	return files, folders, err
}

func (s *survey) folder(path string, depth int) error {
	files, folders, err := list(path)
	if err != nil {
		return err
	}
	if slices.Contains(files, filepath.Join(path, "events.jsonl")) {
		return nil // a run folder, whose outputs are not data
	}
	groups, others := s.groupByStem(files)
	for _, stem := range slices.Sorted(maps.Keys(groups)) {
		if !s.addLines(groups[stem]) {
			others = append(others, groups[stem][0].path)
		}
	}
	for _, file := range others {
		if err := s.considerAlone(file); err != nil {
			return err
		}
	}
	for _, folder := range folders {
		if depth < maxDepth {
			if err := s.folder(folder, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

// considerAlone takes a file that has no partner as a table if it can. Only files that are plainly not parallel text,
// such as a list of tags, are passed over: training without a file that was meant would be a silent mistake.
func (s *survey) considerAlone(path string) error {
	_, isLineFile := parseLineFile(path, s.expected)
	isText := strings.EqualFold(filepath.Ext(textfile.PlainName(path)), ".txt")
	split, namesSplit := splitNamed(filepath.Base(path))
	if !textfile.IsTable(path) && !isLineFile && (!isText || !namesSplit) {
		return nil
	}
	err := s.addTable(path)
	needsPairs := (isLineFile || !isText) && (split == Train || split == Dev)
	noPairs := errors.Is(err, ErrOneLanguage) || errors.Is(err, errEmpty)
	if noPairs && !needsPairs || errors.Is(err, errUnnamedColumns) && !namesSplit && !hasIndicText(path) {
		s.passedOver = append(s.passedOver, err.Error())
		return nil
	}
	return err
}

func hasIndicText(path string) bool {
	records, _ := dialect{separator: '\t'}.sample(path)
	return slices.ContainsFunc(records, hasIndic)
}

// file takes the line-aligned files that share path's stem, or else path as a table. The error from looking for the
// file counts only if path is not a stem either.
func (s *survey) file(path string) error {
	_, missing := os.Stat(path)
	files, _, err := list(filepath.Dir(path))
	if err != nil {
		return cmp.Or(missing, err)
	}
	groups, _ := s.groupByStem(files)
	if missing != nil {
		if s.addLines(groups[strings.ToLower(filepath.Base(path))]) {
			return nil
		}
		return missing
	}
	if own, ok := parseLineFile(path, s.expected); ok && s.addLines(groups[own.stem]) {
		s.sources = slices.DeleteFunc(s.sources, func(source Source) bool { return !slices.Contains(source.Languages, own.language) })
		return nil
	}
	return s.addTable(path)
}

func (s *survey) groupByStem(paths []string) (groups map[string][]lineFile, others []string) {
	groups = map[string][]lineFile{}
	for _, path := range paths {
		if file, ok := parseLineFile(path, s.expected); ok {
			groups[file.stem] = append(groups[file.stem], file)
		} else {
			others = append(others, path)
		}
	}
	return groups, others
}

// addLines adds the pairs among files of one stem, and reports whether there were any.
func (s *survey) addLines(files []lineFile) bool {
	slices.SortStableFunc(files, func(a, b lineFile) int {
		return cmp.Or(len(a.number)-len(b.number), cmp.Compare(a.number, b.number))
	})
	paths, numbers := map[string][]string{}, map[string][]string{}
	for _, file := range files {
		paths[file.language] = append(paths[file.language], file.path)
		numbers[file.language] = append(numbers[file.language], file.number)
	}
	pairs := s.pairings(slices.Sorted(maps.Keys(paths)))
	for _, pair := range pairs {
		if len(paths[pair[0]]) > len(paths[pair[1]]) {
			slices.Reverse(pair) // the side with several references goes second
		}
		source := s.describe(paths[pair[0]][0], Lines, pair)
		if source.Split == Train && slices.Equal(numbers[pair[0]], numbers[pair[1]]) {
			for i := range paths[pair[0]] { // training files that are numbered alike are parts, not further references
				source.Files = []string{paths[pair[0]][i], paths[pair[1]][i]}
				s.sources = append(s.sources, source)
			}
			continue
		}
		source.Files = append(source.Files, paths[pair[1]][0])
		source.References = append(source.References, paths[pair[1]][1:]...)
		s.sources = append(s.sources, source)
	}
	return len(pairs) > 0
}

// pairings is the expected pair if both are there, so that any two languages of a multi-way set can be asked for.
func (s *survey) pairings(languages []string) [][]string {
	if len(s.expected) == 2 && slices.Contains(languages, s.expected[0]) && slices.Contains(languages, s.expected[1]) {
		return [][]string{slices.Clone(s.expected)}
	}
	return pairings(languages)
}

// ErrOneLanguage says that a file is text, but not parallel text.
var ErrOneLanguage = errors.New("has one language")

var errEmpty = errors.New("is empty: save or fetch it again")

func (s *survey) addTable(path string) error {
	t, err := inspectTable(path, s.expected)
	if err != nil {
		return err
	}
	if len(t.sample) == 0 && t.header == nil {
		return fmt.Errorf("%s %w", path, errEmpty)
	}
	languages, err := t.languages(s.expected)
	if err != nil {
		return err
	}
	switch {
	case len(languages) >= 2:
	case t.header != nil && len(t.roles) > 1:
		return fmt.Errorf("%s %w; if it has two, name both in line %d, like en and hi", path, ErrOneLanguage, t.firstLine-1)
	case textfile.IsTable(path):
		return fmt.Errorf("%s %w; put the translations in a second column, or name both files in a recipe's [data]", path, ErrOneLanguage)
	default:
		return fmt.Errorf("%s %w, and no file of the same name beside it has another", path, ErrOneLanguage)
	}
	pairs := s.pairings(languages)
	for _, pair := range pairs {
		if len(s.expected) == 0 && len(t.columnsOf(pair[0])) > len(t.columnsOf(pair[1])) {
			slices.Reverse(pair) // the side with several references goes second
		}
	}
	if slices.Contains(t.roles, sourceRole) || slices.Contains(t.roles, targetRole) {
		pairs = [][]string{languages[:2]} // unnamed columns are found by their order
	}
	for _, pair := range pairs {
		s.sources = append(s.sources, s.describe(path, t.format(), pair))
	}
	return nil
}

func (s *survey) describe(path string, format Format, languages []string) Source {
	source := Source{Corpus: corpusOf(path), Split: splitOf(path, s.root), Languages: languages, Format: format, Files: []string{path}, Weight: 1}
	if format == VisualGenome {
		source.Corpus = "vg"
	}
	return source
}
