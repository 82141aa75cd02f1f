package worker

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"anuvad/engine/subword"
	"anuvad/experiments/corpus"
	"anuvad/experiments/indic"
	"anuvad/experiments/photo"
	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
)

// mostVocabularySentences bounds SentencePiece's time and memory. A larger corpus is sampled.
const mostVocabularySentences = 1_000_000

// keep returns the file at path, which it first writes from produce if there is none.
func keep(path string, produce func() ([]byte, error)) ([]byte, error) {
	content, err := os.ReadFile(path)
	if !os.IsNotExist(err) {
		return content, err
	}
	if content, err = produce(); err != nil {
		return nil, err
	}
	return content, renameio.WriteFile(path, content, 0o666, renameio.WithTempDir(filepath.Dir(path)))
}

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
	if job.Resolved.Model.IsMBART() {
		return keepPretrainedFiles(ctx, job)
	}
	learn := func() ([]byte, error) { return learnVocabulary(job.Resolved) }
	return keepInherited(job, func() ([]byte, error) {
		shared := job.SharedVocabulary(job.Resolved)
		if shared == "" {
			return learn()
		}
		if err := os.MkdirAll(filepath.Dir(shared), 0o777); err != nil {
			return nil, err
		}
		lock := flock.New(shared+".lock", flock.SetPermissions(0o666), flock.SetFlag(os.O_CREATE|os.O_RDWR))
		if err := lock.Lock(); err != nil {
			return nil, err
		}
		defer lock.Close()
		return keep(shared, learn)
	})
}

// eachVocabularySentence visits all that the model reads and writes in training, in the spelling that it sees.
func eachVocabularySentence(resolved recipe.Resolved, visit func(string)) error {
	for _, source := range resolved.VocabularySources {
		d, firstSide := source.Direction(), 0
		if resolved.Model.Captions() { // it reads no text
			d, firstSide = resolved.Directions[0], 1
		} else if i := slices.IndexFunc(resolved.Directions, source.Serves); i >= 0 && resolved.Model.ObjectTags != "none" {
			d = resolved.Directions[i] // the side that the model reads is the one that gains text
		}
		err := source.Each(d, func(row corpus.Row) error {
			for _, sentence := range []string{inputOf(row, photo.Region{}).text(resolved.Model), wanted(resolved.Model, row)}[firstSide:] {
				visit(indic.Unify(sentence))
			}
			return nil
		}, nil)
		if err != nil {
			return err
		}
	}
	return nil
}

func learnVocabulary(resolved recipe.Resolved) ([]byte, error) {
	var sample []string
	seen, random := 0, rand.New(rand.NewPCG(0, 0)) // not the run's seed: cells with different seeds share the result
	err := eachVocabularySentence(resolved, func(sentence string) {
		if seen++; len(sample) < mostVocabularySentences {
			sample = append(sample, sentence)
		} else if place := random.IntN(seen); place < len(sample) {
			sample[place] = sentence
		}
	})
	if err != nil {
		return nil, err
	}
	model, err := subword.Learn(sample, resolved.Vocabulary.Kind, resolved.Vocabulary.Size)
	if err != nil {
		return nil, fmt.Errorf("vocabulary.size = %d: %w", resolved.Vocabulary.Size, err)
	}
	return model, nil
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
