package endtoend

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"anuvad/experiments/run/runtest"
)

func TestNoCommandLetsTextActOnTheTerminal(t *testing.T) {
	const hostile, acting = "\x1b]0;title\a\u009b2J\u202e", "\x1b\a\u009b\u202e"
	l := newLab(t)
	data := filepath.Join(t.TempDir(), "data"+hostile)
	rows := "en\thi\ttags\n"
	for i := range 60 {
		rows += fmt.Sprintf("ball %d%s\tगेंद %d%s\tball%s\n", i, hostile, i, hostile, hostile)
	}
	runtest.Check(l, os.Mkdir(data, 0o777))
	dev := filepath.Join(data, "dev.tsv")
	for path, text := range map[string]string{filepath.Join(data, "train.tsv"): strings.ReplaceAll(rows, "ball", "a box") + hostile + "\n", dev: rows} {
		runtest.Check(l, os.WriteFile(path, []byte(text), 0o666))
	}
	shows := func(status int, args ...string) {
		l.Helper()
		p := l.start("ball"+hostile, args...).exits(status)
		if text := p.stdout.String() + p.stderr.String(); strings.ContainsAny(text, acting) || !strings.Contains(text, "0;title") {
			l.Errorf("%q should show the sequence and not send it:\n%q", args, text)
		}
	}
	training := func(name, tags string) []string {
		return append(train("scenes", name, "model.object_tags="+tags, "train.max_steps=2", "notice="+hostile), "--data", data)
	}
	shows(0, append(training("reader", "input"), "--dry-run")...)
	shows(0, training("reader", "input")...)
	shows(0, training("writer", "output")...)
	shows(1, training("name"+hostile, "none")...)
	name := "reader" + hostile
	runtest.Check(l, os.Rename(filepath.Join(l.runs, "reader"), filepath.Join(l.runs, name)))

	for _, args := range [][]string{
		{"data", "check", data}, {"runs"}, {"table", name}, {"compare", name, "--controls", "--nearest", "1"},
		{"evaluate", name, "--data", dev}, {"translate", name, "--tags", hostile},
	} {
		if shows(0, slices.Concat(args, []string{"--json"})...); args[0] != "translate" { // which writes data to a pipe
			shows(0, args...)
		}
	}
	for _, format := range []string{"markdown", "csv", "latex"} {
		shows(0, "table", name, "--format", format)
	}
	shows(0, "runs", "--diff", name, "writer")
	shows(1, "score", dev, dev)
	asText := filepath.Join(data, "rows.txt") // which is scored, with a warning
	runtest.Check(l, os.Link(dev, asText))
	shows(0, "score", asText, asText)
	shows(1, "score", dev+hostile, dev)
	shows(0, "stop", name)
}
