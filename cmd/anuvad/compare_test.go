package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"anuvad/experiments/analysis"
	"anuvad/experiments/analysis/analysistest"
	"anuvad/experiments/run/runtest"
)

func TestCompareRuns(t *testing.T) {
	dir := t.TempDir()
	analysistest.Run(t, dir, "base", nil)
	analysistest.Run(t, dir, "new", analysistest.Errors{7: "गलत \x1b[2J"})
	compare := func(flags ...string) string {
		t.Helper()
		out, err := inProcess(append([]string{"compare", "base", "new", "--runs", dir, "--direction", "en-hi"}, flags...)...)
		runtest.Check(t, err)
		return out
	}
	comparison, err := analysis.Open(t.Context(), analysis.Request{Systems: []string{"base", "new"}, RunsDir: dir, Direction: "en-hi"})
	runtest.Check(t, err)

	text := compare("--ngrams", "50", "--limit", "1", "--nearest", "1")
	squeezed := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	for _, table := range comparison.Summarise(analysis.Pair{System: 1}).Tables() {
		for _, row := range table.Rows {
			if !strings.Contains(squeezed(text), squeezed(strings.Join(row.Cells, " "))) {
				t.Errorf("the screen's row %q is not printed", row.Cells)
			}
		}
	}
	if !strings.Contains(text, "\n#7 · -") || !strings.Contains(text, "[गलत") || !strings.Contains(text, "like it, from") || strings.Contains(text, "\x1b") {
		t.Errorf("printed\n%s", text)
	}
	if text := compare("--filter", "differ", "--baseline", "new"); !strings.Contains(text, "1 of 100 sentences · A against B") || strings.Contains(text, "bootstrap") {
		t.Errorf("with a filter it printed\n%s", text)
	}

	runtest.Check(t, comparison.AddMark(1, 6, "omission", "=all"))
	var report compareReport
	runtest.Check(t, json.Unmarshal([]byte(compare("--json", "--limit", "-1")), &report))
	if first := report.Sentences[0]; len(report.Sentences) != 100 || first.Line != 7 || first.Marks[0].Note != "=all" || report.Scores[1].Bootstrap.Difference >= 0 {
		t.Errorf("the first of %d sentences is %+v", len(report.Sentences), first)
	}
	if csv := compare("--export-marks", "-"); !strings.Contains(csv, "new,dev,en-hi,7,omission,'=all,") {
		t.Errorf("exported %s", csv)
	}
}

func TestCompareReplacesAnExportOnlyWhenForced(t *testing.T) {
	dir := t.TempDir()
	file := analysistest.File(t, dir, "output", "a b")
	args := []string{"compare", file, "--ref", file, "--export-marks", filepath.Join(dir, "marks.json")}
	_, first := inProcess(args...)
	_, second := inProcess(args...)
	_, forced := inProcess(append(args, "--force")...)
	if first != nil || second == nil || !strings.Contains(second.Error(), "--force") || forced != nil {
		t.Errorf("got %v, then %v, then %v", first, second, forced)
	}
}
