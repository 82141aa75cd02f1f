package curves

import (
	"testing"

	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
	"anuvad/tui/screen"
	"anuvad/tui/screen/screentest"
)

// watch opens the screen on some runs.
func watch(t *testing.T, runs ...run.Run) (*screentest.Driver, *Model) {
	host := &screen.Host{RunsLoaded: true}
	for _, r := range runs {
		host.Current = append(host.Current, r.Dir)
	}
	m := New(host)
	d := screentest.New(t, host, m)
	d.Send(screen.Shown{})
	return d, m
}

func create(t *testing.T, name string) run.Run {
	return runtest.Create(t, t.TempDir(), name, "scenes").Runs[0].Run
}

// finished is a run with an epoch for each BLEU.
func finished(t *testing.T, name string, bleus ...float64) run.Run {
	r := create(t, name)
	runtest.Train(t, r, run.Finished, "no gain on dev in 3 validations", bleus...)
	return r
}

// training is a job that the test logs to, and that is stopped afterwards.
func training(t *testing.T, r run.Run) *run.Job {
	job := runtest.Claim(t, r)
	t.Cleanup(func() { runtest.Check(t, job.Finish(run.Stopped, "")) })
	return job
}

// logEpoch logs ten steps and a validation, in which each direction scores 5 less than the one before.
func logEpoch(t *testing.T, job *run.Job, epoch int, bleu float64, output string) {
	var point run.Point
	for i := range runtest.StepsPerEpoch {
		step := (epoch-1)*runtest.StepsPerEpoch + i + 1
		point = run.Point{
			Step: step, Epoch: float64(step) / runtest.StepsPerEpoch, Elapsed: float64(3 * step),
			TrainPerplexity: 2 + 300/float64(step), LearningRate: 5e-4, TokensPerS: float64(9000 + step%3*300), MemoryMB: 412,
		}
		runtest.Check(t, job.Log(run.Event{Kind: run.StepEvent, Point: point}))
	}
	event := run.Event{Kind: run.EpochEvent, Point: point, Best: true, Scores: &run.Scores{
		DevBLEU: bleu, DevPerplexity: 5 + 30/float64(epoch), LossPerChar: 1 / float64(epoch), LengthRatio: 1.02,
		BLEU: map[string]float64{"en-bn": bleu + 5, "en-hi": bleu, "en-ml": bleu - 5},
	}}
	event.Samples = []run.Sample{
		{Direction: "en-hi", Source: "a red bus", Reference: "एक लाल बस", Output: output},
		{Direction: "en-bn", Source: "a \x1b[2Jblue car", Reference: "একটি নীল গাড়ি", Output: "গাড়ি"},
	}
	runtest.Check(t, job.Log(event))
}

// learnt is a finished run of four epochs with every measure and samples.
func learnt(t *testing.T) run.Run {
	r := create(t, "learnt")
	job := runtest.Claim(t, r)
	for i, output := range []string{"एक एक", "एक बस", "एक बस", "एक लाल बस"} {
		logEpoch(t, job, i+1, []float64{8, 21, 29, 33}[i], output)
	}
	runtest.Check(t, job.Finish(run.Finished, "reached 4 epochs"))
	return r
}
