//go:build bench

package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"anuvad/experiments/client"
	"anuvad/experiments/corpus"
	"anuvad/experiments/messages"
	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
)

// mbartRace is a seeded mBART of the full size, with the Hindi Visual Genome's dev pairs.
type mbartRace struct {
	*testing.T
	folder         string // with a tokeniser and search settings, as anuvad exports them
	untuned        run.Run
	english, hindi []string
}

func (m *mbartRace) train(pairs int, sets ...string) (run.Run, cost) {
	data := m.TempDir()
	for name, lines := range map[string][]string{"train.en": m.english[:pairs], "train.hi": m.hindi[:pairs], "dev.en": m.english[:2], "dev.hi": m.hindi[:2]} {
		runtest.Check(m, os.WriteFile(filepath.Join(data, name), []byte(strings.Join(lines, "\n")), 0o600))
	}
	plan, err := recipe.Expand(recipe.Request{Recipe: "mbart-text", Data: data, Sets: append(sets, "model.pretrained="+m.folder, "decode.max_pieces=20")})
	runtest.Check(m, err)
	group, err := run.Create(m.TempDir(), "run", plan)
	runtest.Check(m, err)
	_, whole := measured(m.T, exec.Command(filepath.Join(os.Getenv("ANUVAD_BIN"), "anuvad-engine"), "train", "--device", "cpu", group.Dir))
	return group.Runs[0].Run, whole
}

func newMBARTRace(t *testing.T) *mbartRace {
	sources, err := corpus.Discover(realData(t, "vg", "hvg"))
	runtest.Check(t, err)
	dev, err := recipe.Resolved{Sources: sources}.Load(corpus.Dev, toHindi)
	runtest.Check(t, err)
	seeded, _ := measured(t, exec.Command(os.Getenv("ANUVAD_PYTHON"), "../models/mbart/testdata/seeded_mbart.py"))
	m := &mbartRace{T: t, folder: strings.TrimSpace(string(seeded)), english: dev.Sources(), hindi: dev.References()[0]}
	m.untuned, _ = m.train(2, "model.tune=none")
	m.folder = filepath.Join(t.TempDir(), "exported")
	_, spent := measured(t, anuvadCommand("export", "model", m.untuned.Dir, m.folder))
	t.Logf("export model: %.1f s, %.0f MB", spent.seconds, spent.peakMB)
	return m
}

type transformersResult struct {
	Speed  float64
	peakMB float64
}

func (m *mbartRace) transformers(question map[string]any) (result transformersResult) {
	question["Model"], question["BF16"] = m.folder, m.untuned.Status().Precision == "bf16"
	text, err := json.Marshal(question)
	runtest.Check(m, err)
	python := exec.Command(os.Getenv("ANUVAD_PYTHON"), "testdata/time_mbart.py")
	python.Stdin = bytes.NewReader(text)
	text, whole := measured(m.T, python)
	runtest.Check(m, json.Unmarshal(text, &result))
	result.peakMB = whole.peakMB
	return result
}

func TestTargetMBART(t *testing.T) {
	m := newMBARTRace(t)
	for _, size := range []struct{ batch, steps int }{{1, 8}, {100, 2}} {
		t.Run(fmt.Sprint("tuning-", size.batch), func(t *testing.T) {
			m := *m
			m.T = t
			pairs := size.batch * size.steps
			// The second epoch is timed, as the first has the warming up.
			r, whole := m.train(pairs, fmt.Sprint("train.batch_sentences=", size.batch), "train.max_epochs=2")
			history, err := r.History()
			runtest.Check(t, err)
			ours := history.Epochs[1].TokensPerS
			theirs := m.transformers(map[string]any{"Sources": m.english[:pairs], "Targets": m.hindi[:pairs], "Batch": size.batch})
			t.Logf("batches of %d: %.1f pieces a second in %.0f MB; transformers %.1f in %.0f MB: %.2f times (target 1, in no more memory)",
				size.batch, ours, whole.peakMB, theirs.Speed, theirs.peakMB, ours/theirs.Speed)
			if ours < theirs.Speed || whole.peakMB > theirs.peakMB {
				t.Error("missed")
			}
		})
	}
	t.Run("translating", func(t *testing.T) {
		useBuiltEngine(t)
		lines, engine := m.english[:64], client.New("cpu")
		defer engine.Close()
		request := messages.Request{Run: m.untuned.Dir, From: "en", To: "hi", Lines: lines[:1]}
		_, err := engine.Translate(t.Context(), request)
		runtest.Check(t, err)
		request.Lines = lines
		start := time.Now()
		_, err = engine.Translate(t.Context(), request)
		runtest.Check(t, err)
		ours, theirs := float64(len(lines))/time.Since(start).Seconds(), 0.0
		for _, batch := range []int{16, 64} {
			speed := m.transformers(map[string]any{"Sources": lines, "Batch": batch}).Speed
			t.Logf("transformers, in batches of %d: %.2f sentences a second", batch, speed)
			theirs = max(theirs, speed)
		}
		if t.Logf("beam 5: %.2f sentences a second: %.2f times (target 1.5)", ours, ours/theirs); ours < 1.5*theirs {
			t.Error("missed")
		}
	})
}
