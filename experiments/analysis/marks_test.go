package analysis

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"anuvad/experiments/analysis/analysistest"
	"anuvad/experiments/run/runtest"
)

func mustReadMarks(t *testing.T, c *Comparison) Marks {
	t.Helper()
	marks, err := c.ReadMarks()
	runtest.Check(t, err)
	return marks
}

func TestViewersMarkingAtOnceLoseNothing(t *testing.T) {
	const viewers, each = 4, 10
	request := captions.request(t)
	watcher := mustOpen(t, request)
	before := mustReadMarks(t, watcher)
	var group sync.WaitGroup
	for viewer := range viewers {
		c := mustOpen(t, request)
		group.Go(func() {
			for n := range each {
				if err := c.AddMark(1, 0, "omission", fmt.Sprint(viewer, n, strings.Repeat(" long", 2000))); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	after, notes := mustReadMarks(t, watcher), map[string]bool{}
	for _, mark := range after.On(0) {
		notes[mark.Note] = true
	}
	if len(notes) != viewers*each || !watcher.MarksChanged(before) || watcher.MarksChanged(after) {
		t.Errorf("%d different marks are left of %d", len(notes), viewers*each)
	}
}

func TestMarksSurviveATornLineAndCanBeRemoved(t *testing.T) {
	c := mustOpen(t, captions.request(t))
	runtest.Check(t, c.AddMark(0, 1, "untranslated", "first"))
	saved, err := os.ReadFile(c.Systems[0].marksPath)
	runtest.Check(t, err)
	runtest.Check(t, os.WriteFile(c.Systems[0].marksPath, append(saved, saved[:40]...), 0o644))
	runtest.Check(t, c.AddMark(0, 1, "grammar", "second"))
	marks := mustReadMarks(t, c).On(1)
	if len(marks) != 2 {
		t.Fatalf("got %+v", marks)
	}
	runtest.Check(t, c.RemoveMark(marks[0]))
	if marks := mustReadMarks(t, c).All; len(marks) != 1 || marks[0].Label() != "A grammar: second" {
		t.Errorf("got %+v", marks)
	}
	for filter, want := range map[string]int{"marked": 1, "marked=Grammar": 1, "marked=untranslated": 0} {
		if got := len(mustSelect(t, c, Query{Filters: []string{filter}}).Sentences); got != want {
			t.Errorf("%s keeps %d", filter, got)
		}
	}
}

func TestAMarkStaysWithItsOutput(t *testing.T) {
	dir := t.TempDir()
	analysistest.Run(t, dir, "base", nil)
	r := analysistest.Run(t, dir, "new", analysistest.Errors{3: "गलत"})
	request := Request{Systems: []string{"base", "new"}, RunsDir: dir, Direction: "en-hi"}
	runtest.Check(t, mustOpen(t, request).AddMark(1, 2, "other", ""))

	request.Systems = []string{"new", "new"}
	if marks := mustReadMarks(t, mustOpen(t, request)).On(2); len(marks) != 1 || marks[0].Label() != "A other" {
		t.Errorf("in another comparison it has %+v", marks)
	}
	elsewhere := request
	elsewhere.Split = "test"
	if marks := mustReadMarks(t, mustOpen(t, elsewhere)).All; len(marks) != 0 {
		t.Errorf("another split has %+v", marks)
	}
	analysistest.Finish(t, r, nil)
	if marks := mustReadMarks(t, mustOpen(t, request)); len(marks.On(2)) != 0 || !marks.All[0].Outdated || marks.All[0].Output != "गलत" {
		t.Errorf("after more training it has %+v", marks.All)
	}
}

func TestExport(t *testing.T) {
	const note = "=1+1, \"quoted\""
	c, dir := mustOpen(t, texts{Reference: []string{"@ref"}, Outputs: [][]string{{"-एक"}}}.request(t)), t.TempDir()
	runtest.Check(t, c.AddMark(0, 0, "other", note))
	marks := mustReadMarks(t, c)
	exported := func(name string) string {
		runtest.Check(t, marks.Export(filepath.Join(dir, name), false))
		text, err := os.ReadFile(filepath.Join(dir, name))
		runtest.Check(t, err)
		return strings.TrimPrefix(string(text), "\ufeff")
	}
	rows, err := csv.NewReader(strings.NewReader(exported("marks.CSV"))).ReadAll()
	if err != nil || rows[0][0] != "system" || rows[1][3] != "1" || rows[1][5] != "'"+note || rows[1][7] != "'@ref" || rows[1][8] != "'-एक" {
		t.Errorf("got %q, %v", rows, err)
	}
	var back []Mark
	if err := json.Unmarshal([]byte(exported("marks.json")), &back); err != nil || back[0].Note != note || back[0].Output != "-एक" {
		t.Errorf("got %+v, %v", back, err)
	}
	if err := marks.Export(filepath.Join(dir, "marks.json"), false); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a second export gives %v", err)
	}
	if err := marks.Export(filepath.Join(dir, "marks.txt"), true); err == nil {
		t.Error("an unknown ending was accepted")
	}
}
