// Package worker joins a run's recipe to a model: it trains runs and answers translation requests.
// It is the one package under experiments that links libtorch.
package worker

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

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
	model      *transformer.Model
	spellings  map[string]indic.Spelling // by target language
}

func spellingPath(r run.Run) string { return filepath.Join(r.Dir, "spelling.json") }

// openSystem reads a run's vocabulary and spellings, and makes room for its weights. The caller must close it.
func openSystem(r run.Run, resolved recipe.Resolved, backend tensor.Backend) (*system, error) {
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
	shape := resolved.Model
	s.model = transformer.New(transformer.Config{
		Vocabulary: s.vocabulary.Size(), Positions: shape.Positions, Start: subword.Start, End: subword.End,
		Layers: shape.Layers, Width: shape.Width, Heads: shape.Heads, FeedForward: shape.FeedForward, Dropout: shape.Dropout,
		Tags: transformer.Tags{Source: shape.TagsSource(), Target: shape.TagsTarget(), AsTokens: shape.TagStyle == "token",
			Languages: len(resolved.Languages)},
	})
	if err := s.model.Parameters.Allocate(backend); err != nil {
		s.vocabulary.Close()
		return nil, err
	}
	return s, nil
}

func (s *system) close() {
	s.model.Parameters.Close()
	s.vocabulary.Close()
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
