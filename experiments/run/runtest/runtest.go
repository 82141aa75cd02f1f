// Package runtest makes run folders for tests, with no engine.
package runtest

import (
	"testing"

	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
)

// StepsPerEpoch is the length of the epochs that Claim announces and Validate logs.
const StepsPerEpoch = 10

// Check ends the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Create plans a built-in recipe on the built-in scenes, and creates it.
func Create(t testing.TB, runsDir, name, builtin string, sets ...string) run.Group {
	t.Helper()
	plan, err := recipe.Expand(recipe.Request{Recipe: builtin, Sets: sets})
	Check(t, err)
	group, err := run.Create(runsDir, name, plan)
	Check(t, err)
	return group
}

// Claim starts a job on the run. The caller finishes it.
func Claim(t testing.TB, r run.Run) *run.Job {
	t.Helper()
	job, err := run.Claim(r.Dir)
	Check(t, err)
	Check(t, job.Log(run.Event{Kind: run.StartEvent, Device: "cpu", Precision: "fp32", StepsPerEpoch: StepsPerEpoch}))
	return job
}

// Validate logs an epoch's last step and its validation, with that BLEU in every direction.
func Validate(t testing.TB, job *run.Job, epoch int, bleu float64, best bool) {
	t.Helper()
	point := run.Point{Step: epoch * StepsPerEpoch, Epoch: float64(epoch), Elapsed: float64(epoch * 60), TrainPerplexity: 50 / float64(epoch), TokensPerS: 9000}
	scores := &run.Scores{DevBLEU: bleu, DevPerplexity: 100 / (1 + bleu), LengthRatio: 1, BLEU: map[string]float64{}}
	for _, direction := range job.Resolved.Directions {
		scores.BLEU[direction.String()] = bleu
	}
	Check(t, job.Log(run.Event{Kind: run.StepEvent, Point: point}))
	Check(t, job.Log(run.Event{Kind: run.EpochEvent, Point: point, Scores: scores, Best: best}))
}

// Train logs an epoch for each BLEU, and ends the run in a state.
func Train(t testing.TB, r run.Run, state run.State, reason string, bleus ...float64) {
	t.Helper()
	job, top := Claim(t, r), -1.0
	for i, bleu := range bleus {
		Validate(t, job, i+1, bleu, bleu > top)
		top = max(top, bleu)
	}
	Check(t, job.Finish(state, reason))
}
