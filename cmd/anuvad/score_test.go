package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"anuvad/experiments/run/runtest"
)

func textFiles(t *testing.T, texts ...string) (paths []string) {
	dir := t.TempDir()
	for i, text := range texts {
		paths = append(paths, filepath.Join(dir, fmt.Sprintf("%d.txt", i)))
		runtest.Check(t, os.WriteFile(paths[i], []byte(text), 0o666))
	}
	return paths
}

func scoreAsJSON(t *testing.T, args ...string) (object map[string]any) {
	t.Helper()
	out, err := inProcess(append([]string{"score", "--json"}, args...)...)
	runtest.Check(t, err)
	runtest.Check(t, json.Unmarshal([]byte(out), &object))
	return object
}

func TestScoreGivesThePublishedFigures(t *testing.T) {
	data := os.Getenv("ANUVAD_TEST_DATA")
	if data == "" {
		t.Skip("ANUVAD_TEST_DATA does not name the real corpora")
	}
	for language, want := range map[string]string{"bn": "26.7", "hi": "41.1", "ml": "31.7", "or": "31.4", "ta": "29.7"} {
		scores := scoreAsJSON(t, filepath.Join(data, "wat2021/test/test.en"), filepath.Join(data, "outputs", language+"-en.txt"))
		if got := fmt.Sprintf("%.1f", scores["bleu"]); got != want {
			t.Errorf("%s-en scores %s, published as %s", language, got, want)
		}
	}
}

func TestScoreTakesTheLastFileAsTheOutput(t *testing.T) {
	files := textFiles(t, "something else\n\nentirely\n", "\ufeffa man rides a horse\r\n\r\ntwo dogs play", "a man rides a horse\n\ntwo dogs play\n")
	scores := scoreAsJSON(t, append(files, "--metrics", "TER,ribes", "--tokenize", "intl")...)
	got := fmt.Sprintf("%.1f %.1f %v %v %v %v", scores["bleu"], scores["chrf"], scores["ter"], scores["ribes"], scores["chrf++"], scores["signature"])
	if want := "100.0 100.0 0 1 <nil> nrefs:2|case:mixed|eff:no|tok:intl|smooth:exp|version:2.6.0"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestScoreShowsWhatUnifiedSpellingWouldGive(t *testing.T) {
	files := textFiles(t, "അവ\u0d7b ഒരു നല്ല കുട്ടി ആണ്\n", "അവന്\u200d ഒരു നല്ല കുട്ടി ആണ്\n")
	out, err := inProcess("score", files[0], files[1])
	if err != nil || !strings.Contains(out, "BLEU  66.9") || !strings.Contains(out, "unified (not standard):  BLEU 100.0") {
		t.Errorf("%v:\n%s", err, out)
	}
	if scoreAsJSON(t, files...)["unified_spelling"] == nil || scoreAsJSON(t, files[1], files[1])["unified_spelling"] != nil {
		t.Error("unified_spelling must be there only when it differs")
	}
}

func TestScoreRefusesWhatItCannotScore(t *testing.T) {
	files := textFiles(t, "a\nb\nc\n", "a\nb\n", "")
	for want, args := range map[string][]string{
		"has 3 lines but " + files[1] + " has 2": {files[0], files[1]},
		"nothing to score":                       {files[2], files[2]},
		"REF... HYP":                             {files[0]},
		`unknown metric "comet"`:                 {files[0], files[0], "-m", "comet"},
	} {
		if _, err := inProcess(append([]string{"score"}, args...)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want one with %q", err, want)
		}
	}
}

func TestScoreWarnsOfATableOrASourceAsTheReference(t *testing.T) {
	files := textFiles(t, "1\ta ball\tएक गेंद\n", "a ball\n", "एक गेंद\t\n", "गेंद\n")
	for i, want := range []string{files[0] + " looks like a table", files[1] + " is in Latin script and the output in Devanagari", ""} {
		var warnings strings.Builder
		root := rootCommand()
		root.SetArgs([]string{"score", files[i], files[3]})
		root.SetOut(io.Discard)
		root.SetErr(&warnings)
		if err := root.Execute(); err != nil || !strings.Contains(warnings.String(), want) || want == "" && warnings.Len() > 0 {
			t.Errorf("%v, warned %q; want %q", err, warnings.String(), want)
		}
	}
}
