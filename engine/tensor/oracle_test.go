//go:build oracle

package tensor_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"anuvad/engine/checkpoint"
	"anuvad/engine/tensor"
	. "anuvad/engine/tensor/tensortest"
)

func TestOracleRDropAgreesWithPyTorch(t *testing.T) {
	path := filepath.Join(t.TempDir(), "weights.safetensors")
	for _, backend := range []tensor.Backend{Reference, {Device: tensor.CPU, Threads: 1}} {
		r := newRig(t, backend, 150, 2, 8, 301)
		r.smoothing = 0.1
		gradient, _ := r.learn(t, 5, operations["linear"], operations["layer norm"])
		Must(t, checkpoint.SaveWeights(path, r.set))
		if said, err := exec.Command(os.Getenv("ANUVAD_PYTHON"), "testdata/rdrop_oracle.py", path, "5", "0.1", "0.5").CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, said)
		}
		Must(t, checkpoint.LoadWeights(path, r.set))
		Agree(t, "gradient", gradient, Copy(t, r.set), 1e-4)
	}
}
