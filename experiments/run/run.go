// Package run is the run store: the folders through which a training job and its viewers meet.
//
// A run is one model's training. An experiment is a folder of runs. Nothing in a run names its own path, so a folder
// may be moved or copied.
package run

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"anuvad/experiments/recipe"
)

const (
	recipeFile     = "recipe.toml"
	statusFile     = "status.json"
	eventsFile     = "events.jsonl"
	lockFile       = "lock"
	stopFile       = "stop"
	vocabularyFile = "vocabulary.model"
	experimentFile = "experiment.json"
)

// Run is a run's folder.
type Run struct {
	Name string `json:"name"` // NAME, or EXPERIMENT/NAME
	Dir  string `json:"dir"`  // absolute
}

// Open returns the run in dir.
func Open(dir string) (Run, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Run{}, err
	}
	r := Run{Name: filepath.Base(dir), Dir: dir}
	if _, err := os.Stat(r.RecipePath()); err != nil {
		return Run{}, fmt.Errorf("%s is not a run: %w", dir, err)
	}
	if above := filepath.Dir(dir); isExperiment(above) {
		r.Name = filepath.Base(above) + "/" + r.Name
	}
	return r, nil
}

// RecipePath is the resolved recipe.
func (r Run) RecipePath() string { return r.path(recipeFile) }

// VocabularyPath is the run's own copy of its SentencePiece model.
func (r Run) VocabularyPath() string { return r.path(vocabularyFile) }

// BestPath is the checkpoint that is best on dev.
func (r Run) BestPath() string { return r.path("best.safetensors") }

// LatestPath is the checkpoint that a resume starts from.
func (r Run) LatestPath() string { return r.path("latest.safetensors") }

// LogPath is where the engine's standard error goes.
func (r Run) LogPath() string { return r.path("log.txt") }

// HasModel reports whether there is a best checkpoint to translate with.
func (r Run) HasModel() bool { return exists(r.BestPath()) }

// Recipe reads the resolved recipe, and refuses one of a newer format.
func (r Run) Recipe() (recipe.Resolved, error) { return recipe.ReadResolved(r.RecipePath()) }

// SharedVocabulary is where the cells that share this run's vocabulary keep it, or "" if none does or the run has left
// its experiment. The first of them to start learns it there; each keeps a copy at its VocabularyPath.
func (r Run) SharedVocabulary(resolved recipe.Resolved) string {
	if resolved.SharedVocabulary == "" || !isExperiment(filepath.Dir(r.Dir)) {
		return ""
	}
	return r.path(resolved.SharedVocabulary)
}

// Parent is the run whose best checkpoint and vocabulary this one starts from, if there is one.
func (r Run) Parent() (Run, bool, error) {
	resolved, err := r.Recipe()
	if err != nil || resolved.Parent == "" {
		return Run{}, false, err
	}
	parent, err := Open(r.path(resolved.Parent))
	if err != nil {
		return Run{}, false, fmt.Errorf("%s continues %s, which must stay beside it: %w", r.Name, resolved.Parent, err)
	}
	return parent, true, nil
}

// Ancestors lists the earlier phases, first phase first. With an error come those that were found.
func (r Run) Ancestors() ([]Run, error) {
	var ancestors []Run
	for at := r; len(ancestors) <= recipe.MaxRuns; {
		parent, ok, err := at.Parent()
		if !ok {
			return ancestors, err
		}
		ancestors, at = append([]Run{parent}, ancestors...), parent
	}
	return nil, fmt.Errorf("%s: parent leads round in a circle", r.RecipePath())
}

func (r Run) path(names ...string) string {
	return filepath.Join(r.Dir, filepath.Join(names...))
}

func isExperiment(dir string) bool { return exists(filepath.Join(dir, experimentFile)) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// writeFile replaces path atomically, and durably: after a crash it is the old file or the new.
func writeFile(path string, content []byte) error {
	return renameio.WriteFile(path, content, 0o666, renameio.WithTempDir(filepath.Dir(path)))
}

func writeJSON(path string, value any) error {
	content, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return writeFile(path, append(content, '\n'))
}

// overwriteJSON takes no new block of the disk for a small file, and is not atomic.
func overwriteJSON(path string, value any) error {
	content, err := json.Marshal(value)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Truncate(int64(len(content))), file.Close())
}

func readJSON(path string, value any) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(content, value); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// Diff lists what differs between the recipes of two runs.
func Diff(a, b Run) ([]recipe.Difference, error) {
	first, err := a.Recipe()
	if err != nil {
		return nil, err
	}
	second, err := b.Recipe()
	return recipe.Diff(first, second), err
}
