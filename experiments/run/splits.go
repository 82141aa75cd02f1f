package run

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"anuvad/experiments/corpus"
	"anuvad/experiments/photo"
	"anuvad/experiments/recipe"
	"anuvad/experiments/textfile"
)

const splitsDir = "splits"

// Split is a set of sentences in one direction, with the best checkpoint's translation of them.
type Split struct {
	Source     []string
	References [][]string // each as long as Source; there may be none
	Output     []string
	Regions    []photo.Region // as long as Source, or nil; ReadSplit leaves them to ReadRegions
	Seen       []bool         // whether training had each source; nil if that is not known, and from ReadSplit
	// Tags are the objects that the model was given with each line, and Controls its outputs under each of ControlNames.
	// Both are nil for a model that reads no tags.
	Tags     [][]string
	Controls map[string][]string
}

// OutputPath is the plain text of a split's output.
func (r Run) OutputPath(split string, d corpus.Direction) string {
	return r.splitPath(split, d, "output")
}

// SourcePath is the plain text that was translated.
func (r Run) SourcePath(split string, d corpus.Direction) string {
	return r.splitPath(split, d, "source")
}

// ReferencePaths lists the split's references, if it has any.
func (r Run) ReferencePaths(split string, d corpus.Direction) []string {
	var paths []string
	for exists(r.referencePath(split, d, len(paths))) {
		paths = append(paths, r.referencePath(split, d, len(paths)))
	}
	return paths
}

func (r Run) referencePath(split string, d corpus.Direction, i int) string {
	if i == 0 {
		return r.splitPath(split, d, "reference")
	}
	return r.splitPath(split, d, fmt.Sprintf("reference%d", i+1))
}

func (r Run) splitPath(split string, d corpus.Direction, part string) string {
	return r.path(splitsDir, split, d.String()+"."+part+".txt")
}

// HasSplit reports whether a split has been written in full.
func (r Run) HasSplit(split string, d corpus.Direction) bool { return exists(r.OutputPath(split, d)) }

// Splits names the splits that have been written: dev, test and challenge, then the others.
func (r Run) Splits() []string {
	entries, _ := os.ReadDir(r.path(splitsDir)) // no folder, no splits
	var names []string
	for _, entry := range entries {
		if len(r.SplitDirections(entry.Name())) > 0 {
			names = append(names, entry.Name())
		}
	}
	last := []string{corpus.Challenge, corpus.Test, corpus.Dev}
	slices.SortStableFunc(names, func(a, b string) int { return slices.Index(last, b) - slices.Index(last, a) })
	return names
}

// SplitDirections lists the directions in which a split has been written.
func (r Run) SplitDirections(split string) []corpus.Direction {
	entries, _ := os.ReadDir(r.path(splitsDir, split))
	var directions []corpus.Direction
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".output.txt"); ok {
			if direction, err := corpus.ParseDirection(name); err == nil {
				directions = append(directions, direction)
			}
		}
	}
	return directions
}

// WriteSplit writes or replaces a split. The output goes first and comes back last, so a reader that finds it finds the rest.
func (r Run) WriteSplit(split string, d corpus.Direction, s Split) error {
	if err := CheckName(split); err != nil {
		return err
	}
	if err := s.check(); err != nil {
		return fmt.Errorf("%s %s: %w", split, d, err)
	}
	if err := os.MkdirAll(r.path(splitsDir, split), 0o777); err != nil {
		return err
	}
	for _, path := range append([]string{r.OutputPath(split, d)}, r.ReferencePaths(split, d)...) {
		if err := removeFile(path); err != nil {
			return err
		}
	}
	for i, reference := range s.References {
		if err := writeLines(r.referencePath(split, d, i), reference); err != nil {
			return err
		}
	}
	if err := errors.Join(r.writeRegions(split, d, s.Regions), r.writeControls(split, d, s), r.writeSeen(split, d, s.Seen),
		writeLines(r.SourcePath(split, d), s.Source)); err != nil {
		return err
	}
	return writeLines(r.OutputPath(split, d), s.Output)
}

func (s Split) check() error {
	if s.Regions != nil && len(s.Regions) != len(s.Source) {
		return fmt.Errorf("%d regions stand against %d lines of source", len(s.Regions), len(s.Source))
	}
	for _, lines := range append([][]string{s.Output}, s.References...) {
		if len(lines) != len(s.Source) {
			return fmt.Errorf("%d lines stand against %d of source", len(lines), len(s.Source))
		}
	}
	return s.checkControls()
}

// oneLine keeps a sentence on its line for other tools too, which may end one at a carriage return.
var oneLine = strings.NewReplacer("\n", " ", "\r", " ")

func writeLines(path string, lines []string) error {
	var text []byte
	for _, line := range lines {
		text = append(append(text, oneLine.Replace(line)...), '\n')
	}
	return writeFile(path, text)
}

// replaceLines removes the file if lines is nil.
func replaceLines(path string, lines []string) error {
	if lines == nil {
		return removeFile(path)
	}
	return writeLines(path, lines)
}

// ReadSplit reads what WriteSplit wrote. A split that is not there is an error that lists those that are.
func (r Run) ReadSplit(split string, d corpus.Direction) (Split, error) {
	if !r.HasSplit(split, d) {
		var written []string
		for _, name := range r.Splits() {
			written = append(written, fmt.Sprint(name, " ", r.SplitDirections(name)))
		}
		if len(written) == 0 {
			return Split{}, fmt.Errorf("%s has no output yet: that is written when training ends", r.Name)
		}
		return Split{}, fmt.Errorf("%s has no output for %s %s; it has %s", r.Name, split, d, strings.Join(written, ", "))
	}
	files, err := textfile.ReadAligned(append([]string{r.SourcePath(split, d), r.OutputPath(split, d)}, r.ReferencePaths(split, d)...)...)
	if err != nil {
		return Split{}, err
	}
	s := Split{Source: files[0], Output: files[1], References: files[2:]}
	if s.Tags, err = r.ReadTags(split, d); err != nil {
		return Split{}, err
	}
	s.Controls, err = r.readControls(split, d)
	return s, err
}

// supersede clears away the outputs of a best checkpoint that has been bettered, so that none passes for the new one's.
// The recipe's own splits will be written again; those that a user added are kept under superseded/.
func (r Run) supersede(resolved recipe.Resolved, oldStep int) error {
	for _, split := range r.Splits() {
		dir, kept := r.path(splitsDir, split), r.path("superseded", fmt.Sprintf("%s-step-%d", split, oldStep))
		var err error
		if slices.Contains(resolved.HeldOut(), split) {
			err = os.RemoveAll(dir)
		} else if err = errors.Join(os.MkdirAll(filepath.Dir(kept), 0o777), os.RemoveAll(kept)); err == nil {
			err = os.Rename(dir, kept)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func removeFile(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
