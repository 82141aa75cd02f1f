package worker

import (
	"fmt"
	"os"
	"slices"

	"anuvad/experiments/corpus"
	"anuvad/experiments/messages"
	"anuvad/experiments/run"
	"anuvad/models/mbart"
)

// export writes a run's mBART into a folder that transformers loads, set to translate in the request's direction.
func export(request messages.Request) error {
	r, err := run.Open(request.Run)
	if err != nil {
		return err
	}
	s, err := openBest(r, "cpu") // its own copy, as exporting changes it
	if err != nil {
		return err
	}
	defer s.close()
	model, ok := s.model.(pretrained)
	d := corpus.Direction{From: request.From, To: request.To}
	if !ok || !slices.Contains(s.recipe.Directions, d) {
		return fmt.Errorf("%s is no mBART that learnt %s", r.Name, d)
	}
	pieces, err := os.ReadFile(r.VocabularyPath())
	if err != nil {
		return err
	}
	codes := s.pair(d, nil, nil)
	return mbart.Export{Model: model.Model, ConfigPath: pretrainedConfigPath(r), Pieces: pieces, Search: s.searchSettings(0),
		From: s.vocabulary.Piece(codes.From), To: s.vocabulary.Piece(codes.To), Forced: codes.To}.Write(request.Export)
}
