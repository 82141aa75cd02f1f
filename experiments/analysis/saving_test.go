package analysis

import (
	"slices"
	"strings"
	"testing"

	"anuvad/experiments/analysis/analysistest"
	"anuvad/experiments/run/runtest"
	"anuvad/experiments/textfile/textfiletest"
)

func TestOutputsAndReferencesInEverySaving(t *testing.T) {
	want := []string{"एक\rलाल, गेंद", "", "दो\u2028बस"}
	for name, text := range map[string]string{"out.txt": strings.Join(want, "\n") + "\n", "out.csv": "Hindi\n\"एक\rलाल, गेंद\"\n\nदो\u2028बस\n"} {
		textfiletest.EachSaving(t, name, text, func(t *testing.T, path string) {
			c := mustOpen(t, Request{Systems: []string{path}, Reference: path, Source: path, Training: []string{path}})
			if rare := mustSelect(t, c, Query{Filters: []string{"frequency=0"}}).Sentences; len(rare) > 0 || c.training == nil || !slices.Equal(c.source.lines(9), want) {
				t.Errorf("%s: the source is %q, and %d sentences have a word that training lacks", name, c.source.lines(9), len(rare))
			}
			if output, reference := c.Systems[0].output.lines(9), c.target().lines(9); !slices.Equal(output, want) || !slices.Equal(reference, want) || c.Notices != nil {
				t.Errorf("%s: got %q, %q and %q", name, output, reference, c.Notices)
			}
		})
	}
}

func TestATableOrASourceGivenAsTheReferenceIsDoubted(t *testing.T) {
	dir := t.TempDir()
	output := analysistest.File(t, dir, "output", "एक गेंद")
	for line, want := range map[string]string{"a ball\tएक गेंद": "looks like a table", "?? ????": "CSV UTF-8", "a ball": "check that it is the reference"} {
		c := mustOpen(t, Request{Systems: []string{output}, Reference: analysistest.File(t, dir, "reference", line)})
		if !strings.Contains(strings.Join(c.Notices, ""), want) {
			t.Errorf("%q gives %q", line, c.Notices)
		}
	}
}

func TestPipesAreReadWhole(t *testing.T) {
	dir := t.TempDir()
	split, err := analysistest.Run(t, dir, "base", nil, "data.languages=hi").ReadSplit("dev", enHi)
	runtest.Check(t, err)
	pipe := func() string { return textfiletest.Pipe(t, strings.Join(split.Output, "\n")) }
	c := mustOpen(t, Request{Systems: []string{"base", pipe()}, Reference: pipe(), Training: []string{pipe()}, RunsDir: dir})
	if rare := mustSelect(t, c, Query{Filters: []string{"frequency=0"}}).Sentences; c.Systems[1].BLEU() < 99.9 || len(rare) > 0 || c.training == nil {
		t.Errorf("BLEU is %v, and %d sentences have a word that training lacks; %q", c.Systems[1].BLEU(), len(rare), c.Notices)
	}
}
