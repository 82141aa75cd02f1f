package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"anuvad/experiments/corpus"
)

// resumable are the settings that a run can take up half way. The others shape its weights or its order of batches.
var resumable = []string{
	"train.learning_rate", "train.clip_norm", "train.max_epochs", "train.max_steps", "train.patience", "train.stop_on",
	"train.validate_every", "train.checkpoint_seconds", "train.precision", "train.threads",
	"decode.beam", "decode.max_pieces", "decode.length_penalty",
	"train.part_pieces", "train.recompute",
	"region.encoder", "model.pretrained", // only to say where they are: the engine refuses other weights
}

// Amendment is the key=value settings of a resume, for all the runs of a group. A key may start with phase.NAME, for
// any of the group's phases. data.path finds the same data in a new place.
type Amendment struct {
	sets, phases []string
	unmatched    map[string]error // by assignment; nil once a run has had a use for it
}

// NewAmendment has been applied to no run.
func NewAmendment(sets, phases []string) Amendment {
	return Amendment{sets, phases, map[string]error{}}
}

// unmatchedError says that a run has none of the files whose new place is given. Another of its group may have them.
type unmatchedError string

func (e unmatchedError) Error() string { return string(e) }

// Unmatched refuses a new place of files that none of the amended runs has.
func (a Amendment) Unmatched() error {
	for _, assignment := range slices.Sorted(maps.Keys(a.unmatched)) {
		if err := a.unmatched[assignment]; err != nil {
			return err
		}
	}
	return nil
}

// Amend applies the settings to one run, or refuses one by name.
func (a Amendment) Amend(r Resolved) (Resolved, error) {
	sets, phases := a.sets, a.phases
	var general, own []string // a phase's own go last, so that they hold wherever they were given
	for _, assignment := range sets {
		switch table, _, _ := strings.Cut(assignment, "."); {
		case table == "phase":
			own = append(own, assignment)
		case slices.Contains(helperKinds, table):
			own = append(own, "phase."+assignment)
		case table == "data" || !r.Labels.Helper || len(phases) == 1: // in an experiment, a helper has settings of its own
			general = append(general, assignment)
		}
	}
	for _, assignment := range append(general, own...) {
		key, value, err := parseSet(assignment)
		if err != nil {
			return r, err
		}
		if rest, ok := strings.CutPrefix(key, "phase."); ok {
			var name string
			if name, key, _ = strings.Cut(rest, "."); name == "" || !slices.Contains(phases, name) {
				return r, fmt.Errorf("phase.%s: there is no phase %q; a resume takes one of the names %s", rest, name, show(phases))
			} else if name != r.Labels.Phase {
				continue
			}
		}
		err = r.change(key, value)
		if _, unmatched := errors.AsType[unmatchedError](err); err != nil && !unmatched {
			return r, err
		}
		if _, tried := a.unmatched[assignment]; err == nil || !tried {
			a.unmatched[assignment] = err
		}
	}
	return r, cmp.Or(r.Check(), within("train.threads", r.Train.Threads, 1, 1024))
}

// change lets a fixed setting be given the value that it has, so that a train command's settings can be repeated.
func (r *Resolved) change(key string, value any) error {
	switch key {
	case "data.path":
		return r.relocate(show(value))
	case "data.images":
		here, err := os.Getwd()
		var moved data
		r.Sources, r.VocabularySources = slices.Clone(r.Sources), slices.Clone(r.VocabularySources)
		err = cmp.Or(err, set(&moved, "images", anchor(value, here)), setImages(r.Sources, moved.Images))
		if slices.ContainsFunc(r.VocabularySources, func(s corpus.Source) bool { return s.Detector != "" }) {
			err = cmp.Or(err, setImages(r.VocabularySources, moved.Images))
		}
		return err
	case "data.tags":
		here, err := os.Getwd()
		var moved data
		return cmp.Or(err, set(&moved, "tags", anchor(value, here)), r.moveTags(moved.Tags))
	case "region.encoder", "model.pretrained":
		value = anchorModel(value, "")
	}
	if parts := strings.Split(key, "."); namesFiles(key) && parts[len(parts)-1] == "monolingual" {
		file, err := filepath.Abs(ExpandHome(show(value)))
		return cmp.Or(err, r.moveMonolingual(parts[2], file))
	}
	if _, err := locate(&cell{}, key); err != nil {
		return err
	}
	before := r.Settings
	err := set(&r.Settings, key, value)
	if !slices.Contains(resumable, key) && (err != nil || r.Settings != before) {
		return fixed(key)
	}
	return err
}

func fixed(key string) error {
	return fmt.Errorf("%s cannot change in a run that exists: train anew, or clone it with anuvad train RUN/recipe.toml --set. A resume can change %s, data.images, data.tags and data.path",
		key, strings.Join(resumable, ", "))
}

// relocate points each source at the files under path that have its checksum.
func (r *Resolved) relocate(path string) error {
	path, err := filepath.Abs(ExpandHome(path))
	if err != nil {
		return err
	}
	found, err := corpus.Discover(path)
	if err != nil {
		return err
	}
	r.Sources, r.VocabularySources = slices.Clone(r.Sources), slices.Clone(r.VocabularySources)
	matched := false
	for _, sources := range [][]corpus.Source{r.Sources, r.VocabularySources} {
		for i, source := range sources {
			for _, candidate := range found {
				moved := source
				moved.Files, moved.References = candidate.Files, candidate.References
				if slices.Equal(candidate.Languages, source.Languages) && !source.Generated() && moved.Verify() == nil {
					sources[i], matched = moved, true
					followTags(&sources[i])
					break
				}
			}
		}
	}
	if !matched {
		return unmatchedError(fmt.Sprintf("data.path = %s holds none of the files that the run was created with: for other data, train anew", path))
	}
	return nil
}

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
