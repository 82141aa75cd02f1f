package run

import (
	"fmt"
	"os"
	"time"

	"anuvad/experiments/recipe"
)

// State is where a run is in its life.
type State string

// The states. Resuming is for all but Queued, Running and Finished.
const (
	New      State = "new" // created, and never started
	Queued   State = "queued"
	Running  State = "running"
	Finished State = "finished"
	Stopped  State = "stopped"
	Failed   State = "failed"
	Dead     State = "dead" // its job or its queue ended without a word; never written, only seen
)

// Active reports whether the run goes on with no help.
func (s State) Active() bool { return s == Running || s == Queued }

// Status is a run at a glance: one small file, so that listing runs reads no log and no recipe.
type Status struct {
	State    State     `json:"state"`
	Reason   string    `json:"reason,omitempty"` // why it stopped, or what it waits for or prepares
	Stopping bool      `json:"stopping,omitempty"`
	Created  time.Time `json:"created"`
	Updated  time.Time `json:"updated"` // the heartbeat, while it runs
	Owner              // the process that wrote this
	SlurmJob string    `json:"slurm_job,omitempty"`

	// From the resolved recipe.
	Recipe     string        `json:"recipe"`
	Notice     string        `json:"notice,omitempty"` // to be shown wherever its scores are
	Directions []string      `json:"directions"`
	Captions   bool          `json:"captions,omitempty"`    // it reads regions, and not sentences
	ReadsTags  bool          `json:"reads_tags,omitempty"`  // a photo's objects follow each sentence
	WritesTags bool          `json:"writes_tags,omitempty"` // it guesses those objects, so its BLEU is not a translation's
	Parent     string        `json:"parent,omitempty"`
	Helpers    []string      `json:"helpers,omitempty"` // the runs that make its synthetic rows
	Labels     recipe.Labels `json:"labels"`

	Device    string `json:"device,omitempty"`
	Precision string `json:"precision,omitempty"`
	Point            // the latest
	Best      *Best  `json:"best,omitempty"`

	// EndStep is where training ends if dev improves no more, and LimitStep where it ends in any case. 0: not known.
	EndStep   int `json:"end_step,omitempty"`
	LimitStep int `json:"limit_step,omitempty"`
}

// Best is the validation of the best checkpoint.
type Best struct {
	Step  int     `json:"step"`
	Epoch float64 `json:"epoch"`
	Scores
}

// Progress is the share of training that is done, if dev improves no more.
func (s Status) Progress() float64 {
	switch {
	case s.State == Finished:
		return 1
	case s.EndStep == 0:
		return 0
	}
	return max(0, min(1, float64(s.Step)/float64(s.EndStep)))
}

// TimeLeft is how long a running job has to go, or 0 if that is not known. If atLeast, a gain on dev will add to it.
func (s Status) TimeLeft() (left time.Duration, atLeast bool) {
	if s.State != Running || s.Step == 0 || s.EndStep <= s.Step {
		return 0, false
	}
	seconds := s.Elapsed / float64(s.Step) * float64(s.EndStep-s.Step)
	return time.Duration(min(seconds, 1e9) * float64(time.Second)), s.EndStep != s.LimitStep
}

// Status reads the run's status, and checks that a job or queue that it names is still there. A status that cannot be
// read is Failed, with the cause as its Reason.
func (r Run) Status() Status {
	status, err := r.recorded()
	if err != nil {
		return Status{State: Failed, Reason: err.Error()}
	}
	if why := r.whyDead(status); why != "" {
		// The job may have ended properly since the first reading.
		if again, err := r.recorded(); err == nil && !again.Updated.Equal(status.Updated) {
			return again
		}
		status.State, status.Reason = Dead, why
	}
	status.Stopping = status.State.Active() && r.StopRequested()
	return status
}

// recorded is the status as last written. If that is lost, the recipe and the events give it back.
func (r Run) recorded() (Status, error) {
	var status Status
	if readJSON(r.path(statusFile), &status) == nil && status.State != "" {
		return status, nil
	}
	resolved, err := r.Recipe()
	if err != nil {
		return Status{}, err
	}
	history, err := r.History()
	status = newStatus(resolved)
	status.recall(history)
	for _, mark := range history.Marks {
		status.State, status.Reason = Stopped, "its status file was lost"
		if mark.Kind == EndEvent {
			status.State, status.Reason = mark.State, mark.Message
		}
	}
	return status, err
}

func newStatus(resolved recipe.Resolved) Status {
	status := Status{
		State: New, Created: resolved.Created, Updated: resolved.Created,
		Recipe: resolved.Recipe, Notice: resolved.Notice, Parent: resolved.Parent, Helpers: resolved.Helpers(), Labels: resolved.Labels,
		Captions: resolved.Model.Captions(), ReadsTags: resolved.Model.ReadsObjectTags(), WritesTags: resolved.Model.WritesObjectTags(),
	}
	for _, direction := range resolved.Directions {
		status.Directions = append(status.Directions, direction.String())
	}
	return status
}

// recall sets the position and the best score from a log.
func (s *Status) recall(history History) {
	s.Point, s.Best = Point{}, nil
	if n := len(history.Steps); n > 0 {
		s.Point = history.Steps[n-1]
	}
	if n := len(history.Epochs); n > 0 && history.Epochs[n-1].Step >= s.Step {
		s.Point = history.Epochs[n-1].Point
	}
	if best, ok := history.Best(); ok {
		s.Best = &Best{best.Step, best.Epoch, *best.Scores}
	}
}

// RequestStop asks the run's job to checkpoint and stop, and its queue to pass over it.
func (r Run) RequestStop() error { return os.WriteFile(r.path(stopFile), nil, 0o666) }

// StopRequested reports whether the stop file is there.
func (r Run) StopRequested() bool { return exists(r.path(stopFile)) }

// ClearStop withdraws a request to stop. Whoever resumes a run calls it first.
func (r Run) ClearStop() error { return removeFile(r.path(stopFile)) }

// Mark sets the state of a run that no job holds, as a queue does. It returns ErrBusy if one does.
func (r Run) Mark(state State, reason string) error {
	return r.amend(func(s *Status) error {
		s.State, s.Reason, s.SlurmJob = state, reason, ""
		return nil
	})
}

// MarkSubmitted marks a run as queued under a Slurm job id.
func (r Run) MarkSubmitted(slurmJob string) error {
	return r.amend(func(s *Status) error {
		s.State, s.Reason, s.SlurmJob = Queued, fmt.Sprintf("waiting as Slurm job %s", slurmJob), slurmJob
		return nil
	})
}

// amend changes the status under the run's lock.
func (r Run) amend(change func(*Status) error) error {
	lock, status, err := r.lock()
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := change(&status); err != nil {
		return err
	}
	status.Owner = thisProcess()
	return r.writeStatus(status)
}

// writeStatus overwrites the file in place if a new one cannot be made, so that a run which fails for a full disk can say so.
func (r Run) writeStatus(status Status) error {
	status.Updated = time.Now()
	err := writeJSON(r.path(statusFile), status)
	if err != nil && status.State == Failed {
		return overwriteJSON(r.path(statusFile), status)
	}
	return err
}
