//go:build bench

package bench

import (
	"cmp"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"anuvad/experiments/metrics"
	"anuvad/experiments/run/runtest"
	"anuvad/experiments/textfile"
)

// TestTargetScoring times one thread against sacreBLEU on two published outputs, leaving out both
// sides' start-up and reading.
func TestTargetScoring(t *testing.T) {
	const target = 10
	data := os.Getenv("ANUVAD_TEST_DATA")
	if data == "" {
		t.Skip("ANUVAD_TEST_DATA does not name the real corpora")
	}
	paths := []string{filepath.Join(data, "wat2021/test/test.en"), filepath.Join(data, "outputs/ml-en.txt"), filepath.Join(data, "outputs/or-en.txt")}
	files, err := textfile.ReadAligned(paths...)
	runtest.Check(t, err)
	python := exec.Command(cmp.Or(os.Getenv("ANUVAD_PYTHON"), "python3"), append([]string{"testdata/time_sacrebleu.py"}, paths...)...)
	python.Stderr = os.Stderr
	answer, err := python.Output()
	runtest.Check(t, err)
	var peer map[string]struct{ Value, Seconds float64 }
	runtest.Check(t, json.Unmarshal(answer, &peer))

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	measure := func(metric metrics.Metric, outputs []string) metrics.Stats {
		stats, err := metrics.Scorer{Metric: metric}.Measure(outputs, files[0])
		runtest.Check(t, err)
		return stats
	}
	for _, name := range []string{"bleu", "chrf", "chrf++", "ter", "bootstrap"} {
		var value float64
		var seconds []float64
		for range 5 {
			start := time.Now()
			if name == "bootstrap" {
				value = metrics.Compare(measure(metrics.BLEU, files[1]).Estimate(), measure(metrics.BLEU, files[2]).Estimate(), false).P
			} else {
				value = measure(metrics.Metric(name), files[1]).Score()
			}
			seconds = append(seconds, time.Since(start).Seconds())
		}
		ours := slices.Min(seconds)
		ratio := peer[name].Seconds / ours
		t.Logf("%-9s %6.1f ms, sacreBLEU %6.0f ms: %5.1f x (target %d x)", name, 1000*ours, 1000*peer[name].Seconds, ratio, target)
		if ratio < target || math.Abs(value-peer[name].Value) > 1e-6 {
			t.Errorf("%s is %v at %.1f x; sacreBLEU gives %v", name, value, ratio, peer[name].Value)
		}
	}
}
