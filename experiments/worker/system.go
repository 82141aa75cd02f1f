// Package worker joins a run's recipe to a model: it trains runs and answers translation requests.
// It is the one package under experiments that links libtorch.
package worker

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"anuvad/engine/checkpoint"
	"anuvad/engine/subword"
	"anuvad/engine/tensor"
	"anuvad/experiments/corpus"
	"anuvad/experiments/indic"
	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
	"anuvad/models/mbart"
	"anuvad/models/transformer"
)

// system is a run's model, with all that stands between it and text.
type system struct {
	recipe     recipe.Resolved
	backend    tensor.Backend
	vocabulary *subword.Vocabulary
	unwritable []bool // per piece, once a search has asked
	model      network
	languages  []int32                   // how the model names each of the recipe's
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
	open := subword.Open
	if resolved.Model.IsMBART() {
		open = mbart.OpenPieces
	}
	if s.vocabulary, err = openPieces(r.VocabularyPath(), open); err != nil {
		return nil, err
	}
	for i := range resolved.Languages {
		s.languages = append(s.languages, int32(i))
	}
	switch {
	case resolved.IsEnsemble():
		err = s.openEnsemble(ctx, r)
	case resolved.Model.IsMBART():
		err = s.openMBART(ctx, r)
	case resolved.Model.Captions():
		err = s.openCaptioner(ctx, r)
	default:
		s.model = newTranslator(resolved, s.vocabulary.Size())
	}
	if err == nil {
		err = s.model.parameters().Allocate(backend)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// openTrained is openSystem, with the run's best weights.
func openTrained(ctx context.Context, r run.Run, resolved recipe.Resolved, backend tensor.Backend) (*system, error) {
	s, err := openSystem(ctx, r, resolved, backend)
	if err != nil {
		return nil, err
	}
	if err := checkpoint.LoadWeights(r.BestPath(), s.model.parameters()); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func openPieces(path string, open func([]byte) (*subword.Vocabulary, error)) (*subword.Vocabulary, error) {
	pieces, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	vocabulary, err := open(pieces)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return vocabulary, nil
}

func (s *system) openCaptioner(ctx context.Context, r run.Run) error {
	region := s.recipe.Region
	opened, err := openEye(ctx, region, s.backend)
	if err != nil {
		return err
	}
	s.eye, s.model = opened, newDescriber(s.recipe.Model, s.vocabulary.Size(), opened)
	return pin(r, "encoder", s.eye.encoderSum, fmt.Sprintf(
		"the weights of %s are not those that %s was trained with: resume it with --set region.encoder=FOLDER", region.Encoder, r.Name))
}

// close also frees a system that was opened only in part.
func (s *system) close() {
	if s.model != nil {
		s.model.close()
	}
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
	tag := func(language string) int32 { return s.languages[slices.Index(s.recipe.Languages, language)] }
	return transformer.Pair{Source: source, Target: target, From: tag(d.From), To: tag(d.To)}
}
