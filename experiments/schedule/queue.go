package schedule

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"time"

	"anuvad/experiments/run"
)

// rescan is how often a queue looks for runs that others have queued, stopped or finished.
const rescan = time.Second

// queue trains whichever of a group's runs are marked as queued. Since the marks are its only state, a resume can
// hand more runs to a queue that is already working.
type queue struct {
	runs    []run.Entry // in the order of starting
	pool    *pool
	atOnce  bool
	working map[string]bool   // by folder
	demands map[string]demand // of runs that wait for a device, so that polling for one reads no file
	ended   chan run.Run
}

// RunQueue trains the queued runs of the run or experiment in dir, and returns when none is left. It writes to ready
// once they are sure to be taken, by this queue or by one that was there first. When ctx ends, all of them stop.
func RunQueue(ctx context.Context, dir, device string, ready io.Writer) error {
	lock, err := run.LockQueue(dir)
	if errors.Is(err, run.ErrBusy) {
		_, err = fmt.Fprintln(ready)
		return err
	} else if err != nil {
		return err
	}
	defer lock.Close()
	group, err := run.Find("", dir)
	if err != nil {
		return err
	}
	q := queue{runs: longestChainsFirst(group.Runs), atOnce: !group.Experiment,
		working: map[string]bool{}, demands: map[string]demand{}, ended: make(chan run.Run)}
	if q.pool, err = openPool(ctx, device); err != nil {
		return err
	}
	_, _ = fmt.Fprintln(ready) // the runs go on even if nobody waits to hear it
	if err = q.drain(ctx); err == nil && ctx.Err() == nil {
		return nil // a run that is queued from now on belongs to the next queue
	}
	q.pool.passTurn()
	reason := "its queue was told to end"
	if err != nil {
		reason = "its queue failed: " + err.Error()
	}
	for _, entry := range q.runs {
		if !q.working[entry.Dir] && isOurs(entry.Run.Status()) {
			err = errors.Join(err, withdraw(entry.Run, reason))
		}
	}
	for range q.working {
		<-q.ended
	}
	return err
}

func isOurs(status run.Status) bool { return status.State == run.Queued && status.SlurmJob == "" }

func (q *queue) drain(ctx context.Context) error {
	var ready []run.Entry
	var scanned time.Time
	for ctx.Err() == nil {
		if time.Since(scanned) >= rescan {
			var blocked int
			if ready, blocked = q.scan(); len(ready)+blocked+len(q.working) == 0 {
				return nil
			}
			scanned = time.Now()
		}
		pause := rescan
		if len(ready) == 0 {
			q.pool.passTurn()
		} else {
			taken, err := q.launch(ctx, ready[0].Run)
			if err != nil {
				return err
			}
			if pause = devicePoll; taken {
				ready = ready[1:]
			}
		}
		select {
		case r := <-q.ended:
			delete(q.working, r.Dir)
			scanned = time.Time{}
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
	return nil
}

// scan returns the runs that could start now, and counts those that wait for another.
func (q *queue) scan() (ready []run.Entry, blocked int) {
	for _, entry := range q.runs {
		if q.working[entry.Dir] || !isOurs(entry.Run.Status()) {
			continue
		}
		waits, abandoned := false, ""
		for _, dir := range entry.Awaited() {
			switch state := (run.Run{Dir: dir}).Status().State; {
			case state == run.Finished:
			case state.Active() || q.working[dir]:
				waits = true
			default:
				abandoned = dir
			}
		}
		switch {
		case abandoned != "":
			report(entry.Run, withdraw(entry.Run, orphaned(abandoned)))
		case waits:
			blocked++
		default:
			ready = append(ready, entry)
		}
	}
	return ready, blocked
}

// launch starts r if there is a device for it, and reports whether r has left the queue.
func (q *queue) launch(ctx context.Context, r run.Run) (bool, error) {
	wants, known := q.demands[r.Dir]
	if !known {
		resolved, err := r.Recipe()
		if err != nil {
			report(r, r.Mark(run.Failed, err.Error()))
			return true, nil
		}
		wants = demandOf(resolved.Settings)
		q.demands[r.Dir] = wants
	}
	var on lease
	if q.atOnce {
		on, _ = q.pool.takeFree(wants) // its locks are only a courtesy to queues
	} else if taken, ok, err := q.pool.takeInTurn(wants); ok {
		on = taken
	} else {
		return false, err
	}
	delete(q.demands, r.Dir)
	if !isOurs(r.Status()) {
		on.release()
		return true, nil
	}
	if !q.atOnce {
		log.Printf("%s starts on %s", r.Name, on.device)
	}
	q.working[r.Dir] = true
	go func() {
		report(r, supervise(ctx, r, on))
		q.ended <- r
	}()
	return true, nil
}

// report logs what went wrong with one run, which must not stop the others.
func report(r run.Run, err error) {
	if err != nil {
		log.Printf("%s: %v", r.Name, err)
	}
}
