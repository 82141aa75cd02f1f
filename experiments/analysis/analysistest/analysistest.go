// Package analysistest makes outputs to compare, for tests, with no engine.
package analysistest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"anuvad/experiments/corpus"
	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
)

// File writes lines to a file in dir, and returns its path.
func File(t testing.TB, dir, name string, lines ...string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	runtest.Check(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o644))
	return path
}

// Errors says what a run writes in place of the reference, by line.
type Errors map[int]string

// Run makes a finished run on the built-in scenes.
func Run(t testing.TB, runsDir, name string, errors Errors, sets ...string) run.Run {
	t.Helper()
	r := runtest.Create(t, runsDir, name, "scenes", sets...).Runs[0].Run
	Finish(t, r, errors)
	return r
}

// Finish ends a run and writes all its outputs, which are the references but for the errors.
func Finish(t testing.TB, r run.Run, errors Errors) {
	t.Helper()
	runtest.Train(t, r, run.Finished, "no better", 40)
	resolved, err := r.Recipe()
	runtest.Check(t, err)
	for _, split := range resolved.HeldOut() {
		for _, direction := range resolved.Directions {
			set, err := resolved.Load(split, direction)
			runtest.Check(t, err)
			output := set.References()[0]
			for line, text := range errors {
				output[line-1] = text
			}
			written := run.Split{Source: set.Sources(), References: set.References(), Output: output}
			written.Regions = resolved.Split(split, direction)[0].Regions(set.Rows)
			runtest.Check(t, r.WriteSplit(split, direction, written))
		}
	}
}

// Tagged makes a finished English-Hindi run that reads tags. On dev its first line has the tags bat and cave, which
// shuffling gets wrong; its second has none, and its third is wrong without tags.
func Tagged(t testing.TB, runsDir, name string) run.Run {
	t.Helper()
	r, d := Run(t, runsDir, name, nil, "data.languages=hi", "model.object_tags=input"), corpus.Direction{From: "en", To: "hi"}
	split, err := r.ReadSplit(corpus.Dev, d)
	runtest.Check(t, err)
	split.Tags = make([][]string, len(split.Source))
	split.Tags[0], split.Tags[2] = []string{"bat", "cave"}, []string{"ball"}
	split.Controls = map[string][]string{run.Shuffled: slices.Clone(split.Output), run.Untagged: slices.Clone(split.Output)}
	split.Controls[run.Shuffled][0], split.Controls[run.Untagged][2] = "misled", "unaided"
	runtest.Check(t, r.WriteSplit(corpus.Dev, d, split))
	return r
}
