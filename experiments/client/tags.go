package client

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"anuvad/experiments/corpus"
	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
)

// TagSource says where a model that reads object tags gets them. At most one field is set.
type TagSource struct {
	Fixed  []string // Stream gives every line these
	Inline bool     // Stream's lines are sentence##tags, as Silo NLP's are
	File   string   // Evaluate joins this tag file to its rows by image id, in place of any tags that they have
}

// Given reports whether there is any source.
func (s TagSource) Given() bool { return s.Fixed != nil || s.Inline || s.File != "" }

// divide parts lines into sentences and tags. Only the last separator counts, so a sentence may hold others.
func (s TagSource) divide(lines []string) (sentences []string, tags [][]string) {
	if !s.Given() {
		return lines, nil
	}
	sentences, tags = slices.Clone(lines), slices.Repeat([][]string{s.Fixed}, len(lines))
	for i, line := range lines {
		if sentence, list, found := strings.CutLast(line, corpus.TagSeparator); s.Inline && found {
			sentences[i], tags[i] = sentence, corpus.SplitTags(list)
		}
	}
	return sentences, tags
}

// filesFor lists the tag files to join to a source: the one that was named, or else, for a Visual Genome with no tags of
// its own, any beside it and then the run's.
func (s TagSource) filesFor(source corpus.Source, resolved recipe.Resolved) ([]string, error) {
	if s.File != "" {
		source.TagFiles = []string{s.File}
		coverage, err := source.TagCoverage()
		if err == nil && coverage.Lacking == coverage.Photos {
			err = fmt.Errorf("no row of %s has an image id that is in %s: tags are joined by image id, never by line", source.Files[0], s.File)
		}
		return source.TagFiles, err
	}
	if source.HasTags() || source.Format != corpus.VisualGenome {
		return nil, nil
	}
	files := source.NearbyTags()
	for _, own := range resolved.Sources {
		for _, path := range own.TagPaths() {
			if _, err := os.Stat(path); err == nil && !slices.Contains(files, path) {
				files = append(files, path)
			}
		}
	}
	return files, nil
}

// Untagged counts the lines that a model which reads tags was given none for.
func (e Evaluation) Untagged() (lines int) {
	for _, tags := range e.Tags {
		if len(tags) == 0 {
			lines++
		}
	}
	return lines
}

// addControls translates the rows again under each control.
func (e *Evaluation) addControls(ctx context.Context, work *passes) error {
	tags := run.ControlTags(work.rows)
	e.Controls = map[string][]string{}
	for _, name := range run.ControlNames {
		if sameTags(tags[name], e.Tags) {
			e.Controls[name] = e.Output
			continue
		}
		translations, err := work.translate(ctx, tags[name])
		if err != nil {
			return err
		}
		e.Controls[name] = textsOf(translations)
	}
	return nil
}

func sameTags(a, b [][]string) bool { return slices.EqualFunc(a, b, slices.Equal) }
