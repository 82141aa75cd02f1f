package run

import (
	"cmp"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"anuvad/experiments/recipe"
)

const (
	// stopPoll is how often a job looks for the stop file, and the most often that it rewrites its status.
	stopPoll  = 500 * time.Millisecond
	heartbeat = 10 * time.Second
)

// Job is the one process that writes a run. Its methods may be called from any goroutine.
type Job struct {
	Run
	Resolved recipe.Resolved
	// Before is the status that the job found.
	Before Status

	lock     *flock.Flock
	events   *os.File
	stop     chan struct{}
	finished chan struct{}
	beating  sync.WaitGroup

	mu            sync.Mutex
	status        Status
	stepsPerEpoch int
}

// Claim takes the run in dir, marks it Running and keeps its heartbeat until Finish. It returns ErrBusy if another
// process has it. A stop file that is already there counts: a job that Slurm starts late must still obey it.
func Claim(dir string) (*Job, error) {
	r, err := Open(dir)
	if err != nil {
		return nil, err
	}
	lock, status, err := r.lock()
	if err != nil {
		return nil, err
	}
	j := &Job{Run: r, Before: status, lock: lock, status: status, stop: make(chan struct{}), finished: make(chan struct{})}
	j.status.State, j.status.Reason, j.status.Owner = Running, "", thisProcess()
	if j.Resolved, err = r.Recipe(); err == nil {
		j.events, err = openEvents(r.path(eventsFile))
	}
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	if err := j.save(); err != nil {
		return nil, errors.Join(err, j.events.Close(), lock.Close())
	}
	stopping := r.StopRequested()
	if stopping {
		close(j.stop)
	}
	j.beating.Go(func() { j.beat(stopping) })
	return j, nil
}

// Stop is closed when the stop file appears.
func (j *Job) Stop() <-chan struct{} { return j.stop }

// beat writes the status off the training loop, since that waits for the disk.
func (j *Job) beat(stopping bool) {
	ticker := time.NewTicker(stopPoll)
	defer ticker.Stop()
	var saved Status
	for {
		select {
		case <-j.finished:
			return
		case <-ticker.C:
		}
		if !stopping && j.StopRequested() {
			stopping = true
			close(j.stop)
		}
		j.mu.Lock()
		now := j.status
		j.mu.Unlock()
		if now.Point != saved.Point || now.Best != saved.Best || now.Device != saved.Device || now.Reason != saved.Reason || time.Since(saved.Updated) > heartbeat {
			now.Updated = time.Now()
			if writeJSON(j.path(statusFile), now) == nil { // a disk that stays full fails Log or a checkpoint
				saved = now
			}
		}
	}
}

// Preparing shows what the run is doing, until it starts to train.
func (j *Job) Preparing(what string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.status.Reason = what
}

func (j *Job) save() error {
	return j.writeStatus(j.status)
}

// Log appends an event and brings the status up to date. Numbers that are not finite are left out. A process logs
// StartEvent, then ResumeEvent if the run has a past, even when it rewinds to step 0. A new best sets aside the
// outputs that the old one wrote.
func (j *Job) Log(e Event) error {
	e = e.finite()
	j.mu.Lock()
	defer j.mu.Unlock()
	if e.Step == 0 && (e.Kind == StartEvent || e.Kind == NoteEvent || e.Kind == NaNEvent || e.Kind == EndEvent) {
		e.Point = j.status.place()
	}
	if e.Best && j.status.Best != nil {
		if err := j.supersede(j.Resolved, j.status.Best.Step); err != nil {
			return err
		}
	}
	if err := appendEvent(j.events, e); err != nil {
		return err
	}
	return j.follow(e)
}

func (j *Job) follow(e Event) error {
	s := &j.status
	switch e.Kind {
	case StartEvent:
		s.Reason, s.Device, s.Precision, j.stepsPerEpoch = "", e.Device, e.Precision, e.StepsPerEpoch
	case StepEvent, EpochEvent:
		s.Point = e.Point
		if e.Best && e.Scores != nil {
			s.Best = &Best{e.Step, e.Epoch, *e.Scores}
		}
	case ResumeEvent:
		history, err := j.History()
		if err != nil {
			return err
		}
		s.recall(history)
		s.Step = e.Step
	}
	s.EndStep, s.LimitStep = foresee(j.Resolved.Train, j.stepsPerEpoch, s.Best)
	return nil
}

// foresee gives the step at which patience runs out if dev improves no more, and the step that training cannot pass.
func foresee(train recipe.Train, stepsPerEpoch int, best *Best) (end, limit int) {
	limit = sooner(train.MaxSteps, train.MaxEpochs*stepsPerEpoch)
	if train.Patience == 0 {
		return limit, limit
	}
	interval := cmp.Or(train.ValidateEvery, stepsPerEpoch)
	from := interval
	if best != nil {
		from = best.Step
	}
	return sooner(limit, from+train.Patience*interval), limit
}

// sooner is the earlier of two steps, where 0 is never.
func sooner(a, b int) int { return min(cmp.Or(a, b), cmp.Or(b, a)) }

// Finish logs the end, as Finished, Stopped or Failed and with its reason, and lets the run go. Call it once.
func (j *Job) Finish(state State, reason string) error {
	close(j.finished)
	j.beating.Wait()
	logged := j.Log(Event{Kind: EndEvent, State: state, Message: reason})
	j.mu.Lock()
	defer j.mu.Unlock()
	j.status.State, j.status.Reason = state, reason
	return errors.Join(logged, j.events.Close(), j.save(), j.ClearStop(), j.lock.Close())
}
