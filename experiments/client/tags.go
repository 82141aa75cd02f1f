package client

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"anuvad/experiments/corpus"
	"anuvad/experiments/photo"
	"anuvad/experiments/run"
	"anuvad/experiments/tagging"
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
		if at := strings.LastIndex(line, corpus.TagSeparator); s.Inline && at >= 0 {
			sentences[i], tags[i] = line[:at], corpus.SplitTags(line[at+len(corpus.TagSeparator):])
		}
	}
	return sentences, tags
}

// of gives each row of the data at path its tags.
func (s TagSource) of(set corpus.Set, path string) ([][]string, error) {
	if s.File == "" {
		return set.Tags(), nil
	}
	byImage, err := tagging.Read(s.File)
	if err != nil {
		return nil, err
	}
	tags, joined := make([][]string, len(set.Rows)), false
	for i, row := range set.Rows {
		own, found := byImage[cmp.Or(photo.ID(row.Image), row.Image)]
		tags[i], joined = own, joined || found
	}
	if !joined {
		return nil, fmt.Errorf("no row of %s has an image id that is in %s: tags are joined by image id, never by line", path, s.File)
	}
	return tags, nil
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
	images := make([]string, len(work.rows))
	for i, row := range work.rows {
		images[i] = row.Image
	}
	tags := map[string][][]string{run.Shuffled: tagging.Shuffle(e.Tags, images), run.Untagged: make([][]string, len(images))}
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
