package worker

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"anuvad/experiments/corpus"
	"anuvad/experiments/messages"
	"anuvad/experiments/photo"
	"anuvad/experiments/recipe"
)

// input is all that a model may be given of one row.
type input struct {
	sentence    string
	translation string   // for a model that writes tags
	tags        []string // for one that reads them
	region      photo.Region
}

func inputOf(row corpus.Row, region photo.Region) input {
	return input{row.Source, row.Target, row.Tags, region}
}

// text is what a model of that shape reads. Nowhere else are a sentence and its tags joined.
func (in input) text(model recipe.Model) string {
	text := in.sentence
	switch {
	case model.ReadsObjectTags():
		text = strings.TrimSpace(text) + corpus.TagSeparator + tagList(in.tags)
	case model.WritesObjectTags():
		text = strings.TrimSpace(text) + corpus.TagSeparator + strings.TrimSpace(in.translation)
	}
	if model.LowersSource() {
		return strings.ToLower(text)
	}
	return text
}

func tagList(tags []string) string {
	return strings.Join(corpus.FirstTags(corpus.SplitTags(strings.Join(tags, ","))), ",")
}

// wanted is what a model of that shape learns to write for a row.
func wanted(model recipe.Model, row corpus.Row) string {
	if model.WritesObjectTags() {
		return tagList(row.Tags)
	}
	return row.Target
}

// requested lists a request's inputs, or refuses those that the model does not take.
func requested(model recipe.Model, request messages.Request) ([]input, error) {
	lines, tags, targets := len(request.Lines), len(request.Tags), len(request.Targets)
	switch {
	case tags > 0 && !model.ReadsObjectTags():
		return nil, errors.New("this model reads no object tags: leave them out, or train one that does, such as vg-tags")
	case targets > 0 && !model.WritesObjectTags():
		return nil, errors.New("this model takes no translations as input: only one that writes tags does, such as tag-synthesis")
	case model.WritesObjectTags() && targets == 0 && lines > 0:
		return nil, errors.New("this model does not translate: it writes object tags for a sentence and its translation")
	case tags > 0 && tags != lines || targets > 0 && targets != lines:
		return nil, fmt.Errorf("%d lines came with tags or translations for %d", lines, cmp.Or(tags, targets))
	}
	inputs := make([]input, max(lines, len(request.Regions)))
	for i, line := range request.Lines {
		inputs[i].sentence = line
	}
	for i, own := range request.Tags {
		inputs[i].tags = own
	}
	for i, target := range request.Targets {
		inputs[i].translation = target
	}
	for i, region := range request.Regions {
		inputs[i].region = region
	}
	return inputs, nil
}
