package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
)

// inProcess runs a command that starts no job, and returns its standard output.
func inProcess(args ...string) (string, error) {
	var out, notes strings.Builder
	root := rootCommand()
	root.SetOut(&out)
	root.SetErr(&notes)
	root.SetArgs(args)
	err := root.Execute()
	return out.String(), err
}

func TestRunsListsAsTextAndJSON(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("ANUVAD_RUNS", dir)
	if out, err := inProcess("runs", "--json"); out != "[]\n" || err != nil {
		t.Errorf("no runs gave %q, %v", out, err)
	}
	const reason = "bad \x1b[2J\u009b\u202e row"
	runs := runtest.Create(t, dir, "x", "vg-paper", "seed=1,2").Runs
	runtest.Train(t, runs[0].Run, run.Failed, reason, 12.5)
	for args, want := range map[string]string{"runs": "12.5", "runs x/seed-1 --json": `"dev_bleu":12.5`, "runs --diff x/seed-1 x/seed-2": "seed  1         2"} {
		out, err := inProcess(strings.Fields(args)...)
		if err != nil || !strings.Contains(out, want) || strings.ContainsAny(out, "\x1b\u009b\u202e") {
			t.Errorf("%s gave %q, %v", args, out, err)
		}
	}
	out, _ := inProcess("runs", "--json")
	var listed []struct{ Name, State, Reason string }
	runtest.Check(t, json.Unmarshal([]byte(out), &listed))
	if len(listed) != 2 || listed[0].Reason != reason || listed[1].Name != "x/seed-2" || listed[1].State != "new" {
		t.Errorf("listed %q", listed)
	}
}

func TestInitWritesARecipeThatTrainsAndReplacesNoFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "mine.toml")
	_, err := inProcess("init", "vg-two-phase", "--output", file)
	runtest.Check(t, err)
	if _, err := inProcess("init", "--output", file); err == nil || !strings.Contains(err.Error(), "already exists") {
		t.Errorf("a second init gave %v", err)
	}
	if group := runtest.Create(t, t.TempDir(), "", file); group.Name != "mine" || len(group.Runs) != 2 {
		t.Errorf("the recipe made %s, with %d runs", group.Name, len(group.Runs))
	}
}
