// Package worker joins a run's recipe to a model: it trains runs and answers translation requests.
// It is the one package under experiments that links libtorch.
package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"anuvad/engine/subword"
	"anuvad/engine/tensor"
	"anuvad/experiments/corpus"
	"anuvad/experiments/indic"
	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
	"anuvad/models/transformer"
)

// system is a run's model, with all that stands between it and text.
type system struct {
	recipe     recipe.Resolved
	backend    tensor.Backend
	vocabulary *subword.Vocabulary
	model      network
	eye        *eye                      // a captioner's
	spellings  map[string]indic.Spelling // by target language
}

func spellingPath(r run.Run) string { return filepath.Join(r.Dir, "spelling.json") }

// openSystem reads a run's vocabulary and spellings, and makes room for its weights. The caller must close it.
func openSystem(ctx context.Context, r run.Run, resolved recipe.Resolved, backend tensor.Backend) (*system, error) {
	s := &system{recipe: resolved, backend: backend}
	spellings, err := os.ReadFile(spellingPath(r))
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(spellings, &s.spellings); err != nil {
		return nil, fmt.Errorf("%s: %w", spellingPath(r), err)
	}
	pieces, err := os.ReadFile(r.VocabularyPath())
	if err != nil {
		return nil, err
	}
	if s.vocabulary, err = subword.Open(pieces); err != nil {
		return nil, fmt.Errorf("%s: %w", r.VocabularyPath(), err)
	}
	if !resolved.Model.Captions() {
		s.model = newTranslator(resolved, s.vocabulary.Size())
	} else if s.eye, err = openEye(ctx, resolved.Region, backend); err != nil {
		s.vocabulary.Close()
		return nil, err
	} else {
		s.model = newDescriber(resolved.Model, s.vocabulary.Size(), s.eye)
		err = pin(r, "encoder", s.eye.encoderSum, fmt.Sprintf(
			"the weights of %s are not those that %s was trained with: resume it with --set region.encoder=FOLDER", resolved.Region.Encoder, r.Name))
	}
	if err = errors.Join(err, s.model.parameters().Allocate(backend)); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *system) close() {
	s.model.parameters().Close()
	s.vocabulary.Close()
	if s.eye != nil {
		s.eye.close()
	}
}

// read returns what the model takes of a row: its text or, for a captioner, its region, which the eye must have looked
// at. It is empty for a blank line, and for a region with a fault.
func (s *system) read(in input) []int32 {
	if s.eye == nil && strings.TrimSpace(in.sentence) != "" {
		return s.encode(in.text(s.recipe.Model))
	}
	if s.eye != nil {
		if place, seen := s.eye.places[in.region]; seen && s.eye.sights[place].fault == nil {
			return []int32{place}
		}
	}
	return nil
}

// encode cuts text into pieces, in the one spelling that models see.
func (s *system) encode(text string) []int32 { return s.vocabulary.Encode(indic.Unify(text)) }

// decode writes pieces in the spelling of the dev set.
func (s *system) decode(pieces []int32, language string) string {
	return s.spellings[language].Apply(s.vocabulary.Decode(pieces))
}

func (s *system) pair(d corpus.Direction, source, target []int32) transformer.Pair {
	tag := func(language string) int32 { return int32(slices.Index(s.recipe.Languages, language)) }
	return transformer.Pair{Source: source, Target: target, From: tag(d.From), To: tag(d.To)}
}
