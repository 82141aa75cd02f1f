package recipe

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"anuvad/experiments/corpus"
)

func isResolved(text string) bool {
	var top struct{ Format *int }
	_, err := toml.Decode(text, &top)
	return err == nil && top.Format != nil
}

// addClones adds runs like the one whose recipe.toml the request names.
func (p *planner) addClones(request Request) error {
	original, err := ReadResolved(request.Recipe)
	if err != nil {
		return err
	}
	if request.Data != "" {
		return fmt.Errorf("a clone keeps its run's data: for other data, train %s again", original.Recipe)
	}
	if original.Parent != "" {
		original.Parent = filepath.Join(filepath.Dir(request.Recipe), original.Parent)
	}
	original.MoveHelpers(func(path string) string { return filepath.Join(filepath.Dir(request.Recipe), path) })
	return p.addVariants(original, request.Sets)
}

// addVariants adds a run like the original, whose paths are absolute, for each corner of the settings given.
func (p *planner) addVariants(original Resolved, sets []string) error {
	original.SharedVocabulary, original.Labels.Matrix, original.Labels.Helper = "", nil, false
	d := document{values: map[string]any{}}
	if err := d.override(sets, ""); err != nil {
		return err
	}
	points, err := d.points()
	if err != nil {
		return err
	}
	for _, at := range points {
		clone := original
		clone.Sources, clone.VocabularySources = slices.Clone(clone.Sources), slices.Clone(clone.VocabularySources)
		for key, value := range at.values {
			if err := checkEnsembleKey(key); clone.IsEnsemble() && err != nil {
				return err
			}
			if set(&clone.Settings, key, value) != nil {
				return fmt.Errorf("a clone changes only seed, [vocabulary], [model], [region], [train] and [decode]: for %s, train %s again", key, original.Recipe)
			}
			if clone.Parent != "" && key != "model.dropout" && (strings.HasPrefix(key, "model.") || strings.HasPrefix(key, "vocabulary.") || strings.HasPrefix(key, "region.")) {
				return fmt.Errorf("%s is fixed by %s, which this run continues: clone that", key, filepath.Base(clone.Parent))
			}
		}
		if clone.Parent == "" { // else its shape is its parent's
			if err := clone.takeShape(at.values); err != nil {
				return err
			}
		}
		if clone.Model.LanguageTags != original.Model.LanguageTags {
			clone.Labels.Setup = ""
		}
		if clone.Model.ObjectTags != "none" && !slices.ContainsFunc(clone.Sources, corpus.Source.HasTags) {
			return fmt.Errorf("a clone keeps its run's data, which has no object tags: train %s again with --set model.object_tags=%s", original.Recipe, clone.Model.ObjectTags)
		}
		if err := clone.Check(); err != nil {
			return err
		}
		p.add(draft{Resolved: clone, parent: -1, chosen: at.chosen})
	}
	return VerifyData(original)
}
