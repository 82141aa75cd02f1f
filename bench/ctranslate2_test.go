//go:build bench

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
	"anuvad/experiments/textfile"
)

// ctranslate2 is that peer with a run's weights, at one setting.
type ctranslate2 struct {
	python         string
	model          []string // flags
	library        string   // the variables that choose its matrix products
	workers, batch int      // the threads are divided among the workers
}

func convertForCTranslate2(t *testing.T, r run.Run) ctranslate2 {
	resolved, err := r.Recipe()
	runtest.Check(t, err)
	interpreter, folder := peerPython(t, "ctranslate2"), t.TempDir()
	files := []string{flag("model", folder), flag("vocabulary", r.VocabularyPath())}
	measured(t, exec.Command(interpreter, "testdata/to_ctranslate2.py", files[0], files[1], flag("weights", r.BestPath()),
		flag("layers", resolved.Model.Layers), flag("heads", resolved.Model.Heads)))
	return ctranslate2{interpreter, append(files, flag("max-pieces", resolved.Decode.MaxPieces),
		flag("length-penalty", resolved.Decode.LengthPenalty)), "CT2_USE_MKL=0", threads, 128}
}

func (c ctranslate2) translate(t *testing.T, input string, beam int, least time.Duration) (sample, []string) {
	output := filepath.Join(t.TempDir(), "output.txt")
	script := exec.Command(c.python, append([]string{"testdata/time_ctranslate2.py", input, output, flag("beam", beam), flag("batch", c.batch),
		flag("workers", c.workers), flag("threads", threads/c.workers), flag("seconds", least.Seconds())}, c.model...)...)
	script.Env = append(os.Environ(), strings.Fields(c.library)...)
	s := sampleOf(t, script)
	s.Note = fmt.Sprintf("%s, %d x %d threads, batches of %d", c.library, c.workers, threads/c.workers, c.batch)
	lines, err := textfile.Read(output)
	runtest.Check(t, err)
	return s, lines
}

// tuned finds its fastest setting for this input, a choice at a time.
func (c ctranslate2) tuned(t *testing.T, input string, beam int) ctranslate2 {
	best, bestRate := c, 0.0
	try := func(candidate ctranslate2) {
		s, _ := candidate.translate(t, input, beam, 0)
		if t.Logf("tuning: %7.0f  %s", s.Rate, s.Note); s.Rate > bestRate {
			best, bestRate = candidate, s.Rate
		}
	}
	for _, c.library = range []string{"CT2_USE_MKL=0", "CT2_USE_MKL=1", "CT2_USE_MKL=1 CT2_USE_EXPERIMENTAL_PACKED_GEMM=1"} {
		try(c)
	}
	for c = best; c.workers > 1; try(c) {
		c.workers /= 2
	}
	c = best
	for _, c.batch = range []int{16, 32, 64, 256, 512} {
		try(c)
	}
	return best
}
