//go:build bench

package bench

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
)

func TestTargetTraining(t *testing.T) {
	arguments := []string{"training.py", "--bin", os.Getenv("ANUVAD_BIN")}
	if data := os.Getenv("ANUVAD_TEST_DATA"); data != "" {
		arguments = append(arguments, "--data", filepath.Join(data, "vg", "hvg"))
	} else {
		t.Log("on generated text, since ANUVAD_TEST_DATA is not set")
	}
	python := exec.Command(os.Getenv("ANUVAD_PYTHON"), arguments...)
	python.Stderr = os.Stderr
	output, err := python.Output()
	runtest.Check(t, err)
	summary := bytes.IndexByte(output, '{')
	var result map[string]struct {
		Speed  float64 `json:"tokens_per_s"`
		PeakMB float64 `json:"peak_mb"`
	}
	runtest.Check(t, json.Unmarshal(output[summary:], &result))
	ours, theirs := result["anuvad"], result["tuned"]
	if exact := result["tuned-fp32"]; exact.Speed > theirs.Speed {
		theirs = exact
	}
	t.Logf("\n%sspeed: %.2f times the faster yardstick (target 1.5); memory: %.2f times (target at most 1)",
		output[:summary], ours.Speed/theirs.Speed, ours.PeakMB/theirs.PeakMB)
	if !(ours.Speed >= 1.5*theirs.Speed && ours.PeakMB <= theirs.PeakMB) {
		t.Error("missed")
	}
}

// The paper's model, with small batches of the generated scenes so that 10,000 steps take a minute or two.
func TestTargetTrainingMemoryIsFlat(t *testing.T) {
	runs := t.TempDir()
	train := exec.Command(filepath.Join(os.Getenv("ANUVAD_BIN"), "anuvad"), "train", "vg-paper", "--runs", runs, "--name", "long",
		"--set", "data.languages=hi", "--set", "train.batch_sentences=8", "--set", "train.max_steps=10000",
		"--set", "train.validate_every=500", "--set", "train.patience=0", "--set", "train.max_epochs=0")
	if output, err := train.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	r, err := run.Open(filepath.Join(runs, "long"))
	runtest.Check(t, err)
	history, err := r.History()
	runtest.Check(t, err)
	var memory []float64
	for _, validation := range history.Epochs {
		memory = append(memory, validation.MemoryMB)
	}
	early, late := slices.Max(memory[:4]), slices.Max(memory[16:20])
	t.Logf("resident memory: %.0f MB up to step 2,000, and %.0f MB from 8,500 to 10,000 (target: within 5%%)", early, late)
	if !(late <= 1.05*early && early > 0) {
		t.Error("missed")
	}
}
