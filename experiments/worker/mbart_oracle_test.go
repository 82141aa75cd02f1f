//go:build oracle

package worker

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"anuvad/engine/subword"
	"anuvad/experiments/indic"
	"anuvad/experiments/messages"
	"anuvad/experiments/run"
	"anuvad/experiments/textfile"
)

func askTransformers[Answer any](t *testing.T, task, folder string, lines []string) (answer Answer) {
	input, err := json.Marshal(lines)
	must(t, err)
	python := exec.Command(os.Getenv("ANUVAD_PYTHON"), "testdata/export_oracle.py", task, folder)
	python.Stdin, python.Stderr = bytes.NewReader(input), os.Stderr
	output, err := python.Output()
	must(t, err)
	must(t, json.Unmarshal(output, &answer))
	return answer
}

func exported(t *testing.T, r run.Run) string {
	folder := t.TempDir()
	must(t, export(messages.Request{Run: r.Dir, From: "en", To: "hi", Export: folder}))
	return folder
}

func TestOracleAnExportedMBARTIsTheSameInTransformers(t *testing.T) {
	t.Run("token ids", func(t *testing.T) {
		base := t.TempDir()
		askTransformers[any](t, "make", base, nil)
		r := tune(t, base, "model.tune=none", "vocabulary.trim=false", "decode.max_pieces=1")
		s, err := openBest(r, "cpu")
		must(t, err)
		defer s.close()
		if got := s.encode("UN Chief Says There"); !slices.Equal(got, []int32{8274, 127873, 25916, 7, 8622}) {
			t.Errorf("mBART's own pieces are not %v", got)
		}
		lines := []string{"a bat.##person,dining table", "ﬁne  ₹5 𓀀𓀁 x", "मेज़ पर\u200c बिल्ली"}
		files, _ := filepath.Glob(filepath.Join(os.Getenv("ANUVAD_TEST_DATA"), "wat2021", "dev", "dev.*"))
		for _, path := range files {
			more, err := textfile.Read(path)
			must(t, err)
			lines = append(lines, more...)
		}
		for i := range lines {
			lines[i] = indic.Unify(lines[i])
		}
		english, differing := s.pair(s.recipe.Directions[0], nil, nil).From, 0
		for i, want := range askTransformers[[][]int32](t, "encode", exported(t, r), lines) {
			if got := slices.Concat([]int32{english}, s.encode(lines[i]), []int32{subword.End}); !slices.Equal(got, want) {
				if differing++; differing < 5 {
					t.Errorf("%q is %v, and %v in transformers", lines[i], got, want)
				}
			}
		}
		t.Logf("%d of %d lines differ", differing, len(lines))
	})

	base := t.TempDir()
	askTransformers[any](t, "make", base, sceneSentences(t))
	// Half trained, so that the search has choices to make.
	tuned := tune(t, base, "train.precision=fp32", "train.max_epochs=1", "model.object_tags=input")
	adapted := tune(t, exported(t, tuned), "train.precision=fp32", "train.max_steps=30", "model.object_tags=input", "model.tune=lora")
	for _, r := range []run.Run{tuned, adapted} {
		dev := devOutput(t, r)
		for i, tags := range dev.Tags {
			dev.Source[i] += "##" + strings.Join(tags, ",")
		}
		for i, got := range askTransformers[[]string](t, "translate", exported(t, r), dev.Source) {
			if indic.Unify(got) != indic.Unify(dev.Output[i]) {
				t.Errorf("%q is %q, and %q in transformers", dev.Source[i], dev.Output[i], got)
			}
		}
		if distinct := len(slices.Compact(slices.Sorted(slices.Values(dev.Output)))); 2*distinct < len(dev.Output) {
			t.Errorf("only %d translations are distinct, so they show little", distinct)
		}
	}
}
