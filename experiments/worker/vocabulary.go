package worker

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"anuvad/engine/subword"
	"anuvad/experiments/corpus"
	"anuvad/experiments/indic"
	"anuvad/experiments/photo"
	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
)

// These bound SentencePiece's time and memory. A larger corpus is sampled.
const (
	mostVocabularySentences  = 1_000_000
	mostVocabularyCharacters = 25_000_000
)

// keepInherited gives the run its parent's vocabulary, or else the one from produce.
func keepInherited(job *run.Job, produce func() ([]byte, error)) error {
	_, err := keep(job.VocabularyPath(), func() ([]byte, error) {
		parent, inherits, err := job.Parent()
		if err != nil {
			return nil, err
		}
		if inherits {
			return os.ReadFile(parent.VocabularyPath())
		}
		return produce()
	})
	return err
}

// keepVocabulary gives the run a pretrained vocabulary, the one that its experiment shares, or one of its own.
func keepVocabulary(ctx context.Context, job *run.Job) error {
	if job.Resolved.Model.IsMBART() && !job.Resolved.IsEnsemble() {
		return keepPretrainedFiles(ctx, job)
	}
	learn := func() ([]byte, error) { return preparedVocabulary(ctx, job) }
	return keepInherited(job, func() ([]byte, error) {
		shared := job.SharedVocabulary(job.Resolved)
		if shared == "" {
			return learn()
		}
		if err := os.MkdirAll(filepath.Dir(shared), 0o777); err != nil {
			return nil, err
		}
		job.Preparing("waiting for another run to learn the vocabulary")
		defer job.Preparing("")
		turn, err := takeTurn(ctx, shared)
		if err != nil {
			return nil, err
		}
		defer turn.Close()
		return keep(shared, learn)
	})
}

// vocabularySides says how a source is read for the vocabulary, and which is the first side that counts.
func vocabularySides(resolved recipe.Resolved, source corpus.Source) (d corpus.Direction, first int) {
	if resolved.Model.Captions() { // it reads no text
		return resolved.Directions[0], 1
	}
	if i := slices.IndexFunc(resolved.Directions, source.Serves); i >= 0 && resolved.Model.RewritesSource() {
		return resolved.Directions[i], 0 // the side that the model reads is the one that changes
	}
	return source.Direction(), 0
}

// eachVocabularySentence visits all that the model reads and writes in training, in the spelling that it sees.
func eachVocabularySentence(ctx context.Context, resolved recipe.Resolved, visit func(string)) error {
	for _, source := range resolved.VocabularySources {
		d, firstSide := vocabularySides(resolved, source)
		err := source.Each(d, func(row corpus.Row) error {
			for _, sentence := range []string{inputOf(row, photo.Region{}).text(resolved.Model), wanted(resolved.Model, row)}[firstSide:] {
				visit(indic.Unify(sentence))
			}
			return ctx.Err()
		}, nil)
		if err != nil {
			return err
		}
	}
	return nil
}

// preparedVocabulary is the one that some run learnt from the same text, or else a new one.
func preparedVocabulary(ctx context.Context, job *run.Job) ([]byte, error) {
	resolved := job.Resolved
	settings := []any{"vocabulary", resolved.Vocabulary.Kind, resolved.Vocabulary.Size, resolved.Model.ObjectTags, resolved.Model.SourceCase}
	for _, source := range resolved.VocabularySources {
		d, firstSide := vocabularySides(resolved, source)
		settings = append(settings, d.String(), firstSide)
	}
	learn := func(w io.Writer) error { return learnVocabulary(ctx, job, w) }
	file, err := preparation{"the vocabulary", resolved.VocabularySources, settings, learn}.result(ctx, job)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

func learnVocabulary(ctx context.Context, job *run.Job, w io.Writer) error {
	const toldEvery = 100_000
	sample := newSample(mostVocabularySentences, mostVocabularyCharacters)
	err := eachVocabularySentence(ctx, job.Resolved, func(sentence string) {
		if sample.offer(sentence); sample.seen%toldEvery == 0 {
			job.Preparing(fmt.Sprintf("%d sentences are read for the vocabulary", sample.seen))
		}
	})
	if err != nil {
		return err
	}
	job.Preparing(fmt.Sprintf("learning the vocabulary from %d sentences", len(sample.sentences)))
	asked := job.Resolved.Vocabulary
	learnt := make(chan error, 1)
	var model []byte
	go func() { // SentencePiece cannot be interrupted, so a run that stops leaves it behind
		var err error
		model, err = subword.Learn(sample.sentences, asked.Kind, asked.Size)
		learnt <- err
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err = <-learnt:
	}
	if err != nil {
		return fmt.Errorf("vocabulary.size = %d: %w", asked.Size, err)
	}
	_, err = w.Write(model)
	return err
}

// keepSpellings records how the dev references spell each target language, so that translating needs no data.
func keepSpellings(job *run.Job, dev []heldOut) error {
	_, err := keep(spellingPath(job.Run), func() ([]byte, error) {
		references := map[string][]string{}
		for _, set := range dev {
			references[set.direction.To] = append(references[set.direction.To], set.References[0]...)
		}
		spellings := map[string]indic.Spelling{}
		for language, lines := range references {
			spellings[language] = indic.LearnSpelling(lines)
		}
		return json.Marshal(spellings)
	})
	return err
}
