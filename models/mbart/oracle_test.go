//go:build oracle

package mbart_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"anuvad/engine/search"
	"anuvad/engine/tensor"
	. "anuvad/engine/tensor/tensortest"
	"anuvad/engine/weights"
	"anuvad/models/mbart"
	"anuvad/models/transformer"
)

func python(t *testing.T, input []byte, arguments ...string) []byte {
	cmd := exec.Command(os.Getenv("ANUVAD_PYTHON"), arguments...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
	answer, err := cmd.Output()
	Must(t, err)
	return answer
}

func TestOracleASeededMBARTOfFullSizeAgreesWithTransformers(t *testing.T) {
	const english, hindi = 250004, 250010
	folder := strings.TrimSpace(string(python(t, nil, "testdata/seeded_mbart.py")))
	agreeWithTransformers(t, folder, randomPairs(6, 250000, english, hindi))
}

func TestOracleBARTsRealWeightsAgreeWithTransformers(t *testing.T) {
	const fetch = "from huggingface_hub import snapshot_download as s; print(s('facebook/bart-large-cnn', allow_patterns=['config.json', 'model.safetensors']))"
	agreeWithTransformers(t, strings.TrimSpace(string(python(t, nil, "-c", fetch))), []transformer.Pair{
		{Source: []int32{133, 4758, 4005, 15, 5, 7821, 4, 85, 21, 10, 3279, 183, 11, 502, 4}, Target: []int32{250, 4758, 4005, 4}},
		{Source: []int32{9497, 26, 15, 302, 14, 5, 1012, 56, 57, 303, 4}, Target: []int32{133, 1012, 21, 303, 6, 249, 26, 4}},
		{Source: []int32{170, 33, 10, 92, 563}, Target: []int32{250, 92, 563}},
	})
}

func agreeWithTransformers(t *testing.T, folder string, pairs []transformer.Pair) {
	const smoothing, beam, longest = 0.2, 5, 20
	saved := t.TempDir()
	question, err := json.Marshal(map[string]any{"Pairs": pairs, "Smoothing": smoothing, "MaxPieces": longest})
	Must(t, err)
	var want struct {
		Loss    float32
		Outputs [][]int32
	}
	Must(t, json.Unmarshal(python(t, question, "testdata/mbart_oracle.py", folder, saved), &want))
	file, err := weights.Open(filepath.Join(saved, "logits.safetensors"))
	Must(t, err)
	defer file.Close()
	wantLogits, err := file.Floats("logits")
	Must(t, err)

	backend := tensor.Backend{Device: tensor.CPU, Threads: 2}.Wide()
	m := open(t, folder, backend, nil)
	weight, none := float32(m.Vocabulary)/float32(len(wantLogits)), make([]bool, m.Vocabulary)
	settings := search.Settings{Beam: beam, MaxPieces: longest, LengthPenalty: 1, Forced: m.Forced(), StopsEarly: true,
		Start: m.Start, End: m.End, Banned: none, BannedFirst: none}
	Must(t, backend.Run(func(s *tensor.Scope) {
		logits := m.Logits(s, pairs).Floats()
		t.Logf("logits differ by %.2g", tensor.RelativeError(logits, wantLogits))
		Agree(t, "logits", logits, wantLogits, 1e-4)
		Agree(t, "loss", []float32{float32(Wait(t, m.Loss(s, pairs))) * weight}, []float32{want.Loss}, 1e-4)
		ended := 0
		for i, h := range slices.Concat(search.Run(s, m.Begin(s, pairs, len(pairs)*beam*longest), make([][]int32, len(pairs)), settings)...) {
			if !slices.Equal(h.Pieces, want.Outputs[i]) {
				t.Errorf("output %d is %v, and transformers' is %v", i, h.Pieces, want.Outputs[i])
			}
			if h.Ended {
				ended++
			}
		}
		t.Logf("%d of %d outputs ended; the first is %v", ended, len(want.Outputs), want.Outputs[0])
	}))

	gradient := GradientIn(t, m.Base, tensor.Lesson{LossWeight: weight, Smoothing: smoothing}, func(s *tensor.Scope) { m.Loss(s, pairs) })
	wantGradient, worst := make([]float32, len(gradient)), 0.0
	Must(t, mbart.Read(filepath.Join(saved, "gradient.safetensors"), m, wantGradient, allPieces(m)))
	for _, p := range m.Base.All {
		if !p.Fixed {
			// Rounding puts a few of the millions of ReLU inputs on the other side of zero.
			Agree(t, "gradient of "+p.Name, p.Of(gradient), p.Of(wantGradient), 2e-2)
			worst = max(worst, tensor.RelativeError(p.Of(gradient), p.Of(wantGradient)))
		}
	}
	t.Logf("gradients differ by %.2g, and by %.2g in the worst array", tensor.RelativeError(gradient, wantGradient), worst)
}
