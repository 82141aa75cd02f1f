// Package analysistest makes outputs to compare, for tests, with no engine.
package analysistest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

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
