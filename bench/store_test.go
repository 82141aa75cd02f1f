//go:build bench

package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
)

func TestTargetRunStore(t *testing.T) {
	dir := t.TempDir()
	var seeds []string
	for seed := range 200 {
		seeds = append(seeds, fmt.Sprint(seed))
	}
	runs := runtest.Create(t, dir, "seeds", "scenes", "seed="+strings.Join(seeds, ",")).Runs
	for _, entry := range runs[1:] {
		runtest.Train(t, entry.Run, run.Finished, "done", 10, 20)
	}
	job := runtest.Claim(t, runs[0].Run)
	for step := 1; step <= 1_000_000; step++ {
		x := float64(step)
		point := run.Point{Step: step, Epoch: x / 227, Elapsed: x / 3, TrainPerplexity: 2 + 900/x, LearningRate: 5e-4, TokensPerS: 9000 + 1/x, MemoryMB: 412.5}
		runtest.Check(t, job.Log(run.Event{Kind: run.StepEvent, Point: point}))
	}
	runtest.Check(t, job.Finish(run.Finished, "done"))

	for _, target := range []struct {
		what  string
		count int
		limit time.Duration
		work  func() (int, error)
	}{
		{"runs listed", 200, 20 * time.Millisecond, func() (int, error) { entries, err := run.List(dir); return len(entries), err }},
		{"events read", 1_000_000, 1500 * time.Millisecond, func() (int, error) { h, err := runs[0].History(); return len(h.Steps), err }},
	} {
		fastest := time.Hour
		for range 3 {
			start := time.Now()
			count, err := target.work()
			fastest = min(fastest, time.Since(start))
			if err != nil || count != target.count {
				t.Fatalf("%d %s: %v", count, target.what, err)
			}
		}
		if t.Logf("%d %s in %v (target %v)", target.count, target.what, fastest, target.limit); fastest > target.limit {
			t.Fail()
		}
	}
}
