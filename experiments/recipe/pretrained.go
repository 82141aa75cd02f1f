package recipe

import (
	"context"
	"fmt"
	"path/filepath"

	"anuvad/experiments/hub"
	"anuvad/models/mbart/spec"
)

// FetchMBART returns the path of the pretrained weights. The model's other files lie beside them.
func (m Model) FetchMBART(ctx context.Context, options hub.Options) (string, error) {
	return hub.FetchWeights(ctx, m.Pretrained, []string{spec.ConfigFile, spec.PiecesFile}, options)
}

// fixedByMBART are the keys that a pretrained model has settled.
var fixedByMBART = []string{
	"vocabulary.kind", "vocabulary.size", "model.layers", "model.width", "model.heads", "model.feed_forward", "model.positions",
	"model.language_tags", "model.tag_style", "model.norm", "model.tied", "setup",
}

// takeShape gives an mBART's settings the sizes of its config.json or, until that is downloaded, those of Meta's.
func (s *Settings) takeShape(given map[string]any) error {
	if !s.Model.IsMBART() {
		return nil
	}
	for _, key := range fixedByMBART {
		if _, ok := given[key]; ok {
			return fmt.Errorf("%s is settled by the pretrained model: leave it out, as the recipe mbart-text does", key)
		}
	}
	c := spec.Large
	if folder, err := hub.Fetch(context.Background(), s.Model.Pretrained, []string{spec.ConfigFile}, hub.Options{Offline: true}); err == nil {
		if c, err = spec.Read(filepath.Join(folder, spec.ConfigFile)); err != nil {
			return err
		}
	}
	m := &s.Model
	m.Layers, m.Width, m.Heads, m.FeedForward, m.Positions, m.Norm, m.Tied = c.Layers, c.Width, c.Heads, c.FeedForward, c.Positions, "pre", true
	s.Vocabulary.Size = c.Vocabulary
	return nil
}

// checkMBART refuses a language that has no code.
func (r Resolved) checkMBART() error {
	for _, language := range languagesOf(r.Directions) {
		if _, err := spec.Code(language); err != nil {
			return err
		}
	}
	return nil
}
