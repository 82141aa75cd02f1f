package worker

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"anuvad/experiments/corpus"
	"anuvad/experiments/messages"
	"anuvad/experiments/run"
	"anuvad/experiments/tagging"
)

// taggedParts cuts a sentence that is too long with its tags, and gives each part the tags: all of them, unless they
// would take over half of what the model reads.
func (s *system) taggedParts(in input) (parts [][]int32) {
	longest, sentence := s.model.longest(), s.encode(strings.TrimSpace(in.sentence))
	room := func() int { return longest - len(s.encode(input{tags: in.tags}.text(s.recipe.Model))) }
	for len(in.tags) > 0 && room() < min(len(sentence), longest/2) {
		in.tags = in.tags[:len(in.tags)-1]
	}
	for _, part := range s.cut(sentence, max(room(), 1)) {
		in.sentence = s.vocabulary.Decode(part)
		pieces := s.encode(in.text(s.recipe.Model))
		parts = append(parts, pieces[:min(len(pieces), longest)]) // joined text may take more pieces than its halves
	}
	return parts
}

// sourceWords cuts what the model read into words. Each tag is one, and has the pieces of the separator before it.
func (s *system) sourceWords(in input, source []int32, language string) (spans []span, words []messages.Word) {
	letters := func(pieces []int32) int { return utf8.RuneCountInString(s.vocabulary.Decode(pieces)) }
	// reaching counts the pieces that it takes to write so many letters, with all the bytes of the last.
	reaching := func(count int) int {
		n := 0
		for n < len(source) && min(letters(source[:n]), letters(source[:n+1])-1) < count {
			n++
		}
		return n
	}
	written, end := letters(source), len(source)
	if s.recipe.Model.ReadsObjectTags() {
		written = letters(s.encode(strings.TrimSpace(in.sentence)))
		end = reaching(written)
	}
	spans = s.words(source[:end])
	for _, at := range spans {
		words = append(words, s.word(source[at.start:at.end], language))
	}
	if len(words) > 0 { // a piece may run on into the separator
		last := []rune(words[len(words)-1].Text)
		words[len(words)-1].Text = string(last[:max(0, len(last)-max(0, letters(source[:end])-written))])
	}
	written += len(corpus.TagSeparator) - 1
	for _, tag := range corpus.SplitTags(tagList(in.tags)) {
		written += 1 + utf8.RuneCountInString(tag)
		at := span{end, reaching(written)}
		word := s.word(source[at.start:at.end], language)
		word.Text, end = tag, at.end
		spans, words = append(spans, at), append(words, word)
	}
	return spans, words
}

// controls translates a split with other photos' tags and with none. It is nil for a model that reads no tags.
func (s *system) controls(ctx context.Context, set heldOut) (map[string][]string, error) {
	if !s.recipe.Model.ReadsObjectTags() {
		return nil, nil
	}
	outputs := map[string][]string{}
	for name, tags := range run.ControlTags(set.rows) {
		inputs, err := slices.Clone(set.inputs), ctx.Err()
		if err != nil {
			return nil, err
		}
		for i := range inputs {
			inputs[i].tags = tags[i]
		}
		if outputs[name], err = s.translateText(set.direction, inputs); err != nil {
			return nil, err
		}
	}
	return outputs, nil
}

// scoreTags records the F1 of the dev output of a run that writes tags.
func scoreTags(job *run.Job) error {
	if !job.Resolved.Model.WritesObjectTags() {
		return nil
	}
	var scores []run.TagScore
	for _, d := range job.Resolved.Directions {
		dev, err := job.ReadSplit(corpus.Dev, d)
		if err != nil {
			return err
		}
		training, err := job.Resolved.Load(corpus.Train, d)
		if err != nil {
			return err
		}
		var guessed, truth [][]string
		for i, output := range dev.Output {
			guessed, truth = append(guessed, corpus.SplitTags(output)), append(truth, corpus.SplitTags(dev.References[0][i]))
		}
		commonest := tagging.Commonest(training.Tags())
		score := run.TagScore{Direction: d, F1: tagging.F1(guessed, truth),
			Commonest: commonest, CommonestF1: tagging.F1(slices.Repeat([][]string{commonest}, len(truth)), truth)}
		if err := note(job, "%s", score); err != nil {
			return err
		}
		scores = append(scores, score)
	}
	return job.WriteTagScores(scores)
}
