//go:build bench

package bench

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"anuvad/experiments/corpus"
	"anuvad/experiments/indic"
	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
	"anuvad/experiments/table"
	"anuvad/experiments/table/tabletest"
)

// paperSizedTable creates tag-setups on a token corpus, with outputs the size of WAT2021's sets.
func paperSizedTable(t *testing.T, runsDir string) run.Group {
	data := t.TempDir()
	write := func(path, split, language string) {
		path = filepath.Join(data, path)
		runtest.Check(t, os.MkdirAll(filepath.Dir(path), 0o777))
		runtest.Check(t, os.WriteFile(path, []byte(strings.Join(tabletest.Sentences(split, language, 5), "\n")), 0o666))
	}
	for _, language := range indic.Languages {
		write("dev/dev."+language, corpus.Dev, language)
		write("test/test."+language, corpus.Test, language)
		if language != "en" {
			for _, name := range []string{"pmi", "other"} {
				write("train/"+name+"/en-"+language+"/train.en", name, "en")
				write("train/"+name+"/en-"+language+"/train."+language, name, language)
			}
		}
	}
	group := runtest.Create(t, runsDir, "tag-setups", "tag-setups", "data.path="+data)
	for i, entry := range group.Runs {
		for k, direction := range (run.Group{Runs: []run.Entry{entry}}).Directions() {
			wrong := 0.3 + float64(i*37%104)/700 + float64(k)/1e4 // no two cells alike
			tabletest.Write(t, entry.Run, corpus.Dev, direction, 1000, wrong)
			tabletest.Write(t, entry.Run, corpus.Test, direction, 2390, wrong)
		}
		runtest.Check(t, entry.Mark(run.Finished, "done"))
	}
	return group
}

func TestTargetTableOpens(t *testing.T) {
	const target = time.Second
	group := paperSizedTable(t, tabletest.Isolate(t))
	open := func(request table.Request) time.Duration {
		request.Names = []string{group.Dir}
		start := time.Now()
		built, err := new(table.Scores).Build(request, time.Hour) // nothing in memory, as in a new process
		runtest.Check(t, err)
		text := built.Sheet(table.Score, true).Export("text", 0)
		took := time.Since(start)

		cells, tested := 0, 0
		for _, row := range built.Rows {
			for _, cell := range row.Cells {
				if cell != nil && cell.Summary != nil {
					if cells++; cell.Comparison != nil {
						tested++
					}
				}
			}
		}
		if cells != 150 || tested != 150-len(built.Rows) {
			t.Fatalf("%d cells are scored and %d tested:\n%s", cells, tested, text)
		}
		return took
	}
	t.Logf("first scoring of dev and test: %v (no target)", open(table.Request{Split: corpus.Test}).Round(time.Millisecond))
	for name, request := range map[string]table.Request{
		"dev":                    {},
		"test":                   {Split: corpus.Test},
		"test, another baseline": {Split: corpus.Test, Baselines: []string{"both-tags phase1"}},
	} {
		took := open(request)
		t.Logf("150 cells with significance, %s: %v (target under %v)", name, took.Round(time.Millisecond), target)
		if took >= target {
			t.Fail()
		}
	}
}
