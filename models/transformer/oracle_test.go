//go:build oracle

package transformer

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"anuvad/engine/checkpoint"
	"anuvad/engine/tensor"
	. "anuvad/engine/tensor/tensortest"
)

func TestOracleTrainingAgreesWithPyTorch(t *testing.T) {
	paper := Config{Vocabulary: 8000, Positions: 256, Layers: 3, Width: 128, Heads: 8, FeedForward: 512, Start: 1, End: 2}
	t.Run("paper", func(t *testing.T) { agreeWithPyTorch(t, paper, Tags{}) })
	modern := small
	modern.PreNorm, modern.Tied = true, true
	t.Run("pre-norm, tied, smoothed and with AdamW", func(t *testing.T) { agreeWithPyTorch(t, modern, Tags{}) })
	for _, tags := range tagSetups {
		t.Run("small", func(t *testing.T) { agreeWithPyTorch(t, small, tags) })
	}
}

func agreeWithPyTorch(t *testing.T, c Config, tags Tags) {
	const steps, rate, clip = 3, 5e-4, 1.0
	beta2, decay, smoothing := 0.999, 0.0, 0.0
	if c.PreNorm {
		beta2, decay, smoothing = 0.9, 3, 0.2
	}
	folder, pairs := t.TempDir(), randomPairs(30, c.Vocabulary)
	holder := newModel(t, c, tags, Reference).Parameters
	start := Copy(t, holder)
	Must(t, checkpoint.SaveWeights(filepath.Join(folder, "start.safetensors"), holder))
	question, err := json.Marshal(map[string]any{"Heads": c.Heads, "Tags": tags, "Pairs": pairs, "Steps": steps, "Rate": rate, "Clip": clip,
		"PreNorm": c.PreNorm, "Beta2": beta2, "Decay": decay, "Smoothing": smoothing})
	Must(t, err)
	Must(t, os.WriteFile(filepath.Join(folder, "case.json"), question, 0o600))
	python := exec.Command(os.Getenv("ANUVAD_PYTHON"), "testdata/training_oracle.py", folder)
	python.Stderr = os.Stderr
	answer, err := python.Output()
	Must(t, err)
	var want struct {
		Logits []float32
		Loss   float32
	}
	Must(t, json.Unmarshal(answer, &want))
	read := func(name string) []float32 {
		Must(t, checkpoint.LoadWeights(filepath.Join(folder, name), holder))
		return Copy(t, holder)
	}
	wantGradient, wantEnd := read("gradient.safetensors"), read("end.safetensors")
	t.Logf("PyTorch's loss with %+v: %v", tags, want.Loss)

	weight := float32(c.Vocabulary) / float32(len(want.Logits))
	for _, backend := range []tensor.Backend{Reference, {Device: tensor.CPU, Threads: 1}} {
		m := newModel(t, c, tags, backend)
		Agree(t, "logits", m.logits(t, pairs), want.Logits, 1e-4)
		Agree(t, "loss", []float32{float32(m.loss(t, pairs...)) * weight}, []float32{want.Loss}, 1e-4)
		learn := func(s *tensor.Scope) { m.Loss(s, pairs) }
		gradient := GradientIn(t, m.Parameters, tensor.Lesson{LossWeight: weight, Smoothing: smoothing}, learn)
		for _, p := range m.Parameters.All {
			Agree(t, "gradient of "+p.Name, p.Of(gradient), p.Of(wantGradient), 1e-4)
		}
		adam, err := tensor.NewAdam(m.Parameters)
		Must(t, err)
		adam.Beta2, adam.WeightDecay = beta2, decay
		for step := 1; step <= steps; step++ {
			Must(t, backend.Teach(tensor.Lesson{Gradients: adam.Gradients[0], LossWeight: weight, Smoothing: smoothing}, learn))
			Must(t, adam.Update(step, rate, clip)())
		}
		adam.Close()
		Agree(t, "weights after Adam", Copy(t, m.Parameters), wantEnd, 1e-4)
		// Adam divides by a gradient's size, so rounding decides the step wherever that is next to nothing.
		Agree(t, "Adam's movement", minus(Copy(t, m.Parameters), start), minus(wantEnd, start), 1e-2)
	}
}

func minus(a, b []float32) []float32 {
	difference := make([]float32, len(a))
	for i := range a {
		difference[i] = a[i] - b[i]
	}
	return difference
}
