//go:build oracle

package captioner

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"anuvad/engine/checkpoint"
	. "anuvad/engine/tensor/tensortest"
)

func TestOracleTheCaptionerAgreesWithPyTorch(t *testing.T) {
	folder, examples, m := t.TempDir(), randomExamples(20), newModel(t, small, Reference)
	loss, gradient := m.loss(t, examples...), m.gradient(t, examples)
	question, err := json.Marshal(struct {
		Config
		Examples []Example
	}{small, examples})
	Must(t, err)
	Must(t, os.WriteFile(filepath.Join(folder, "case.json"), question, 0o600))
	Must(t, checkpoint.SaveWeights(filepath.Join(folder, "start.safetensors"), m.Parameters))
	python := exec.Command(os.Getenv("ANUVAD_PYTHON"), "testdata/lstm_oracle.py", folder)
	python.Stderr = os.Stderr
	answer, err := python.Output()
	Must(t, err)
	var want float32
	Must(t, json.Unmarshal(answer, &want))
	Agree(t, "loss", []float32{float32(loss)}, []float32{want}, 1e-5)
	Must(t, checkpoint.LoadWeights(filepath.Join(folder, "gradient.safetensors"), m.Parameters))
	Agree(t, "gradient", gradient, Copy(t, m.Parameters), 1e-5)
}
