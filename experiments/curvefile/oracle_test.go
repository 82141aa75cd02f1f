//go:build oracle

package curvefile

import (
	"bytes"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"anuvad/experiments/run/runtest"
)

func TestOracleTensorBoardReadsTheCurves(t *testing.T) {
	folder, curves := t.TempDir(), curvesOf(t, twoPhases(t))
	for i, name := range []string{"first", "two/दूसरा"} {
		var events bytes.Buffer
		runtest.Check(t, WriteTensorBoard(&events, curves[i]))
		runtest.Check(t, os.MkdirAll(filepath.Join(folder, name), 0o777))
		runtest.Check(t, os.WriteFile(filepath.Join(folder, name, TensorBoardFile), events.Bytes(), 0o666))
	}
	reader := exec.Command(cmp.Or(os.Getenv("ANUVAD_PYTHON"), "python3"), "testdata/read_tensorboard.py", folder)
	reader.Stderr = t.Output()
	printed, err := reader.Output()
	runtest.Check(t, err)
	scalars := strings.Split(strings.TrimSpace(string(printed)), "\n")
	for _, want := range []string{
		"first dev/bleu 10 60 10", "first bleu/en-hi 20 120 20", "first dev/perplexity 20 120 4.7619", "first train/perplexity 20 120 25",
		"two/दूसरा train/learning_rate 25 150 0.0005", "two/दूसरा machine/tokens_per_s 30 180 9000", "two/दूसरा dev/bleu 40 240 0",
	} {
		if !slices.Contains(scalars, want) {
			t.Errorf("TensorBoard did not read %q", want)
		}
	}
	const validations, measuresOfEach, otherScalars = 4, 7, 1
	if len(scalars) != validations*measuresOfEach+otherScalars || t.Failed() {
		t.Errorf("it read %d scalars:\n%s", len(scalars), printed)
	}
}
