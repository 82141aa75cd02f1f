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
	matched := false
	r.eachSource(func(source *corpus.Source) {
		for _, candidate := range found {
			moved := *source
			moved.Files, moved.References = candidate.Files, candidate.References
			if slices.Equal(candidate.Languages, source.Languages) && !source.Generated() && moved.Verify() == nil {
				*source, matched = moved, true
				followTags(source)
				break
			}
		}
	})
	if !matched {
		return unmatchedError(fmt.Sprintf("data.path = %s holds none of the files that the run was created with: for other data, train anew", path))
	}
	return nil
}
