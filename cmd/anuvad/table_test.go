package main

import (
	"strings"
	"testing"

	"anuvad/experiments/run/runtest"
	"anuvad/experiments/table/tabletest"
)

func TestTableFlags(t *testing.T) {
	dir := tabletest.Isolate(t)
	t.Setenv("ANUVAD_RUNS", dir)
	for i, entry := range runtest.Create(t, dir, "x", "vg-paper", "vocabulary.kind=word,bpe").Runs {
		tabletest.Finish(t, entry, 0.5-float64(i)/2, 0.2)
	}
	for args, want := range map[string]string{
		"":                              "100.0↑*",
		"--format Markdown --paper":     `**100.0**↑ \[39.9\]`,
		"--format csv --metric ter":     ",0.0000,vocabulary.kind=bpe,x: TER on dev.",
		"--format latex --baseline bpe": `\textbf{100.0}$^\circ$`,
		"--split test --show p":         "identical=*",
		"--best --tokenize indic":       "tok:indic",
		"--json --split test":           `"verdict":"identical"`,
		"--format html":                 "choose from text, markdown, csv, latex",
		"--show everything":             "choose from score gain",
	} {
		out, err := inProcess(strings.Fields("table x " + args)...)
		if err != nil {
			out = err.Error()
		}
		if !strings.Contains(out, want) {
			t.Errorf("%s: no %q in:\n%s", args, want, out)
		}
	}
}
