// Package analysis compares translation systems sentence by sentence: which words differ, where one loses to another,
// what the training data had to say, and the errors that a reader has marked. Its summaries equal compare-mt's.
//
// Open does the slow work once. A Comparison never changes afterwards, so any goroutine may use it.
package analysis

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"anuvad/experiments/metrics"
	"anuvad/experiments/photo"
)

// Comparison is one or more systems' translations of the same sentences.
type Comparison struct {
	Systems   []System
	Split     string // empty when no system is a run
	Direction string // empty when no system is a run and none was given
	Tokenizer metrics.Tokenizer

	// Notices are to be shown with the scores: that the data is generated, or that the training data could not be read.
	Notices []string
	// Splits and Directions are what else the same runs can be compared on.
	Splits, Directions []string

	source          *column        // nil when there is none
	references      []*column      // may be empty; words are compared with the first
	regions         []photo.Region // by sentence, or nil
	tags            [][]string     // by sentence, or nil
	language        string         // that the outputs should be in
	lexicon         *lexicon
	frequency       []int32 // by word: in the training targets, or failing those in the reference
	training        *trainingIndex
	trainingProblem error // why there is no index, if there should be
	lengths         []LengthRow
	accuracy        []FrequencyRow
}

// System is one run's or one file's output.
type System struct {
	Name string `json:"name"`
	Path string `json:"path"` // of the run's folder, or of the file
	// Control is one of run.ControlNames if the run was not given the real tags.
	Control string `json:"control,omitempty"`

	output      *column
	changed     []bool // by sentence, whether the tags changed the output; nil without controls
	isRun       bool
	outputPath  string
	marksPath   string
	chrF        []float64 // by sentence
	faults      []fault   // by sentence
	estimates   []metrics.Estimate
	signature   []string
	bleu, ratio float64
}

// Open reads, scores and indexes what a request names. It gives up between stages once ctx is done.
func Open(ctx context.Context, request Request) (*Comparison, error) {
	tokenizer, err := metrics.ParseTokenizer(cmp.Or(request.Tokenizer, string(metrics.Tokenizer13a)))
	if err != nil {
		return nil, err
	}
	c := &Comparison{Tokenizer: tokenizer, lexicon: newLexicon(tokenizer)}
	var found *inputs
	for _, stage := range []struct {
		name string
		run  func() error
	}{
		{"Reading the outputs", func() (err error) { found, err = c.read(request); return err }},
		{"Scoring", func() error { return c.score(ctx, !request.SkipBootstrap) }},
		{"Looking for faults", func() error { c.findFaults(); return nil }},
		{"Reading the training data", func() error { return c.readTraining(ctx, request, found) }},
		{"Counting words", func() error { c.countWords(); return nil }},
	} {
		if request.Progress != nil {
			request.Progress(stage.name)
		}
		if err := cmp.Or(stage.run(), ctx.Err()); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// Len is the number of sentences.
func (c *Comparison) Len() int { return c.Systems[0].output.len() }

// Scored reports whether there is a reference. Without one there are no scores and no summaries.
func (c *Comparison) Scored() bool { return len(c.references) > 0 }

// Title says what the sentences are, as in "dev en-hi".
func (c *Comparison) Title() string { return joinFilled(" ", c.Split, c.Direction) }

// Pair picks the two systems that gain is measured between, by their place in Systems.
type Pair struct{ Baseline, System int }

// FindPair picks systems by name or by letter. Left empty, the baseline is the first and the system is the first of
// the others; a system alone is paired with itself.
func (c *Comparison) FindPair(baseline, system string) (pair Pair, err error) {
	if baseline != "" {
		if pair.Baseline, err = c.findSystem(baseline); err != nil {
			return pair, err
		}
	}
	if system != "" {
		if pair.System, err = c.findSystem(system); err != nil {
			return pair, err
		}
	}
	if pair.Baseline != pair.System || len(c.Systems) == 1 {
		return pair, nil
	}
	switch {
	case system == "":
		pair.System = 1
	case baseline == "":
		pair.Baseline = 1
	default:
		return pair, fmt.Errorf("%s cannot be its own baseline", system)
	}
	return pair, nil
}

func (c *Comparison) findSystem(name string) (int, error) {
	if s := slices.Index(c.Names(), name); s >= 0 {
		return s, nil
	}
	for s := range c.Systems {
		if strings.EqualFold(name, Letter(s)) {
			return s, nil
		}
	}
	return 0, fmt.Errorf("no system is called %q; there are %s", name, strings.Join(c.Names(), ", "))
}

// BLEU is a system's score on all the sentences. It needs a reference.
func (s System) BLEU() float64 { return s.bleu }

// Names lists the systems' names.
func (c *Comparison) Names() []string {
	names := make([]string, len(c.Systems))
	for i, system := range c.Systems {
		names[i] = system.Name
	}
	return names
}

// Runs lists the folders of the systems that are runs.
func (c *Comparison) Runs() (dirs []string) {
	for _, system := range c.Systems {
		if system.isRun && !slices.Contains(dirs, system.Path) {
			dirs = append(dirs, system.Path)
		}
	}
	return dirs
}

// target is the text that lengths and word frequencies are taken from.
func (c *Comparison) target() *column {
	if c.Scored() {
		return c.references[0]
	}
	return c.Systems[0].output
}

// columns lists the texts that are searched, in the order in which they are shown.
func (c *Comparison) columns() []*column {
	var columns []*column
	if c.source != nil {
		columns = append(columns, c.source)
	}
	if c.Scored() {
		columns = append(columns, c.references[0])
	}
	for _, system := range c.Systems {
		columns = append(columns, system.output)
	}
	return columns
}
