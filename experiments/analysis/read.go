package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"anuvad/experiments/indic"
	"anuvad/experiments/textfile"
)

// MaxSentences is the most sentences in a comparison, which holds all of its words in memory.
const MaxSentences = 2_000_000

// ErrNoReference says that a Request has only files, and no reference for them.
var ErrNoReference = errors.New("output files need their reference: name it with --ref, or add a run that translated the same sentences")

// A reader reads line-aligned files, each once, and refuses those that do not belong together.
type reader struct {
	lexicon *lexicon
	first   string // the file that set the number of lines
	lines   int
}

// read reads the texts. Every run must have translated the same sources, to be scored against the same references.
func (c *Comparison) read(request Request) (*inputs, error) {
	in, err := c.resolve(request)
	if err != nil {
		return nil, err
	}
	var sources []string      // files that must all be the same
	var references [][]string // likewise, for each reference
	if request.Source != "" {
		sources = append(sources, request.Source)
	}
	if request.Reference != "" {
		references = [][]string{{request.Reference}}
	}
	for _, r := range in.runs {
		if r == nil {
			continue
		}
		sources = append(sources, r.SourcePath(in.split, in.direction))
		for k, path := range r.ReferencePaths(in.split, in.direction) {
			if k == len(references) {
				references = append(references, nil)
			}
			references[k] = append(references[k], path)
		}
	}
	if len(references) == 0 && c.Split == "" {
		return nil, ErrNoReference
	}

	files := reader{lexicon: c.lexicon}
	if len(sources) > 0 {
		if c.source, err = files.readSame("sources", sources); err != nil {
			return nil, err
		}
	}
	for _, paths := range references {
		reference, err := files.readSame("references", paths)
		if err != nil {
			return nil, err
		}
		c.references = append(c.references, reference)
	}
	for s := range c.Systems {
		if c.Systems[s].output, err = files.read(c.Systems[s].outputPath); err != nil {
			return nil, err
		}
	}
	if request.Reference != "" {
		c.noteDoubts(request.Reference, in)
	}
	c.readRegions(in)
	c.readTags(in)
	c.language = cmp.Or(in.direction.To, languageByScript(c.target()))
	return in, nil
}

func (r *reader) read(path string) (*column, error) {
	text := newColumn(r.lexicon)
	err := textfile.EachAligned([]string{path}, func(line int, texts []string) error {
		if line > MaxSentences {
			return fmt.Errorf("%s has over %d lines, the most that can be compared: take a part of it", path, MaxSentences)
		}
		text.add(texts[0])
		return nil
	})
	switch {
	case err != nil:
		return nil, err
	case text.len() == 0:
		return nil, fmt.Errorf("%s is empty", path)
	case r.first == "":
		r.first, r.lines = path, text.len()
	case text.len() != r.lines:
		return nil, fmt.Errorf("%s has %d lines but %s has %d: they must match line for line", path, text.len(), r.first, r.lines)
	}
	text.tokens = slices.Clone(text.tokens) // without the room to grow
	return text, nil
}

// readSame reads the last of several files that must hold the same text. The first may be a pipe, so it is read once.
func (r *reader) readSame(what string, paths []string) (*column, error) {
	last := paths[len(paths)-1]
	for _, other := range paths[:len(paths)-1] {
		err := textfile.EachAligned([]string{other, last}, func(line int, texts []string) error {
			if strings.TrimSpace(texts[0]) != strings.TrimSpace(texts[1]) {
				return fmt.Errorf("line %d is not the same in %s and %s", line, other, last)
			}
			return nil
		})
		if err != nil {
			return nil, fmt.Errorf("the %s differ: %w; to compare runs, give them the same data with anuvad evaluate", what, err)
		}
	}
	return r.read(last)
}

// languageByScript is a language that is written as most of a column is, or "". Only its script is to be relied on.
func languageByScript(c *column) string {
	const sample = 200
	script := indic.MainScript(strings.Join(c.lines(sample), " "))
	for _, language := range indic.Languages {
		if own, _ := indic.ScriptOf(language); own == script {
			return language
		}
	}
	return ""
}
