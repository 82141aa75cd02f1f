package worker

import (
	"fmt"
	"os"
	"strings"
	"time"

	"anuvad/engine/train"
	"anuvad/experiments/run"
)

// recorder watches the training loop for a job: it validates, and writes the events.
type recorder struct {
	job       *run.Job
	loop      *train.Loop
	validator *validator

	unlogged    train.Tally // steps since the last step event
	logged      time.Time
	fittingPart int // as last noted
	scores      run.Scores
	samples     []run.Sample
}

func residentMB() float64 {
	var size, resident int
	statm, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(statm), &size, &resident) // 0 is logged as not measured
	return float64(resident * os.Getpagesize() >> 20)
}

func (r *recorder) place() run.Point {
	return run.Point{Step: r.loop.Step, Epoch: float64(r.loop.Step) / float64(r.loop.StepsPerEpoch()), Elapsed: r.loop.Seconds}
}

func (r *recorder) point(over train.Tally) run.Point {
	p := r.place()
	p.TrainPerplexity, p.TokensPerS, p.LearningRate, p.MemoryMB = over.Perplexity(), over.Speed(), r.loop.Rate(), residentMB()
	return p
}

func (r *recorder) Stepped(batch train.Tally) error {
	r.unlogged.Add(batch)
	if r.fittingPart != r.loop.FittingPart {
		r.fittingPart = r.loop.FittingPart
		if err := note(r.job, "memory ran out at step %d, so batches are now worked on %d pieces at a time", r.loop.Step, r.fittingPart); err != nil {
			return err
		}
	}
	if time.Since(r.logged) < time.Second {
		return nil
	}
	return r.logSteps()
}

func (r *recorder) logSteps() error {
	if r.unlogged.Predicted == 0 {
		return nil
	}
	point := r.point(r.unlogged)
	r.unlogged, r.logged = train.Tally{}, time.Now()
	return r.job.Log(run.Event{Kind: run.StepEvent, Point: point})
}

func (r *recorder) Validate() (score float64, err error) {
	r.scores, r.samples, err = r.validator.score()
	if r.job.Resolved.Train.StopOn == "bleu" {
		return r.scores.DevBLEU, err
	}
	return -r.scores.DevPerplexity, err
}

func (r *recorder) Validated(best bool) error {
	r.unlogged = train.Tally{} // the epoch event covers them
	return r.job.Log(run.Event{Kind: run.EpochEvent, Point: r.point(r.loop.Recent), Scores: &r.scores, Best: best, Samples: r.samples})
}

// explain words why the loop ended.
func (r *recorder) explain(ending train.Ending) string {
	settings := r.job.Resolved.Train
	switch ending {
	case train.OutOfEpochs:
		return fmt.Sprintf("reached max_epochs = %d", settings.MaxEpochs)
	case train.NothingToLearn:
		if r.job.Resolved.IsEnsemble() {
			return "scored with the weights of " + strings.ReplaceAll(strings.Join(r.job.Resolved.Members, ", "), "../", "")
		}
		return "scored as it is, with model.tune = none"
	case train.OutOfSteps:
		return fmt.Sprintf("reached max_steps = %d", settings.MaxSteps)
	case train.OutOfPatience:
		measure := map[string]string{"loss": "loss", "bleu": "BLEU"}[settings.StopOn]
		if settings.ValidateEvery > 0 {
			return fmt.Sprintf("early stop: dev %s has not improved since step %d", measure, r.loop.BestStep)
		}
		return fmt.Sprintf("early stop: dev %s has not improved since epoch %d", measure, r.loop.BestStep/r.loop.StepsPerEpoch())
	}
	return fmt.Sprintf("stopped on request at step %d", r.loop.Step)
}

func note(job *run.Job, format string, values ...any) error {
	return job.Log(run.Event{Kind: run.NoteEvent, Message: fmt.Sprintf(format, values...)})
}
