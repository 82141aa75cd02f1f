package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"anuvad/experiments/corpus"
	"anuvad/experiments/indic"
	"anuvad/experiments/textfile"
)

// A trainingCorpus is text that some of the systems were trained on.
type trainingCorpus struct {
	name        string
	synthetic   string // the parts of its rows that a model wrote
	systems     []int  // the runs that had it; nil if it was named in the request
	targetsOnly bool
	each        func(visit func(corpus.Row) error) error
}

func parallelCorpus(source corpus.Source, direction corpus.Direction) trainingCorpus {
	return trainingCorpus{name: source.Corpus, synthetic: source.Synthetic, each: func(visit func(corpus.Row) error) error {
		if err := source.Verify(); err != nil {
			return err
		}
		return source.Each(direction, visit, nil)
	}}
}

// runCorpora lists what the runs and their earlier phases were trained on in the direction, each corpus once.
func runCorpora(in *inputs) (corpora []trainingCorpus, err error) {
	places := map[string]int{}
	for s, r := range in.runs {
		if r == nil {
			continue
		}
		phases, err := r.Ancestors()
		if err != nil {
			return nil, err
		}
		for _, phase := range append(phases, *r) {
			resolved, err := phase.Recipe()
			if err != nil {
				return nil, err
			}
			if !slices.Contains(resolved.Directions, in.direction) {
				continue
			}
			for _, source := range resolved.Split(corpus.Train, in.direction) {
				identity := fmt.Sprint(source.Corpus, source.Checksum, source.HoldOut, source.Synthetic, translatorOf(source))
				at, known := places[identity]
				if !known {
					at, places[identity] = len(corpora), len(corpora)
					corpora = append(corpora, parallelCorpus(source, in.direction))
				}
				if !slices.Contains(corpora[at].systems, s) {
					corpora[at].systems = append(corpora[at].systems, s)
				}
			}
		}
	}
	return corpora, nil
}

// translatorOf is the folder of the run that wrote one side of a source's rows, or "" if none did.
func translatorOf(source corpus.Source) string {
	path := cmp.Or(source.TranslatedBy, source.TaughtBy)
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(source.Home, path)
}

// namedCorpora finds the training data at a path: any layout that corpus knows, or else a file of targets alone.
func (c *Comparison) namedCorpora(path string, wanted corpus.Direction) (corpora []trainingCorpus, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	sources, err := corpus.Discover(path)
	if err != nil {
		if info.IsDir() || textfile.IsTable(path) && !errors.Is(err, corpus.ErrOneLanguage) {
			return nil, err
		}
		return []trainingCorpus{c.targetsCorpus(path)}, nil
	}
	if info.IsDir() {
		sources = slices.DeleteFunc(sources, func(s corpus.Source) bool { return s.Split != corpus.Train })
	}
	var directions []string
	for _, source := range sources {
		for _, direction := range []corpus.Direction{source.Direction(), source.Direction().Reverse()} {
			if source.HasReferences() && source.Serves(direction) && c.fits(direction, wanted) {
				source.Split = corpus.Train // so that a bad row is passed over, as training does
				corpora, directions = append(corpora, parallelCorpus(source, direction)), append(directions, direction.String())
			}
		}
	}
	slices.Sort(directions)
	if directions = slices.Compact(directions); len(directions) > 1 {
		return nil, fmt.Errorf("%s has %s, which all fit these sentences' scripts: say which with --direction", path, strings.Join(directions, ", "))
	}
	if len(corpora) == 0 && !info.IsDir() && len(sources) == 1 && !sources[0].HasReferences() {
		return []trainingCorpus{c.targetsCorpus(path)}, nil
	}
	if len(corpora) == 0 {
		return nil, fmt.Errorf("%s has no training data in these sentences' languages; anuvad data check shows what it has, and --direction names them", path)
	}
	return corpora, nil
}

// fits reports whether a corpus's direction is the one wanted or, where none was named, is in the sentences' scripts.
func (c *Comparison) fits(direction, wanted corpus.Direction) bool {
	if c.Direction != "" {
		return direction == wanted
	}
	alike := func(a, b string) bool {
		first, _ := indic.ScriptOf(a)
		second, _ := indic.ScriptOf(b)
		return first == second
	}
	return alike(direction.To, c.language) && (c.source == nil || alike(direction.From, languageByScript(c.source)))
}

func (c *Comparison) targetsCorpus(path string) trainingCorpus {
	return trainingCorpus{name: filepath.Base(path), targetsOnly: true, each: func(visit func(corpus.Row) error) error {
		lines, foreign := 0, 0
		err := textfile.EachAligned([]string{path}, func(line int, texts []string) error {
			if lines++; indic.WrongScript(texts[0], c.language) {
				foreign++
			}
			return visit(corpus.Row{Target: texts[0], Line: line})
		})
		if err == nil && foreign > lines/2 {
			return errors.New(path + " is not in the reference's script: name the training targets, a table of pairs, or one of two files such as train.en and train.hi")
		}
		return err
	}}
}
