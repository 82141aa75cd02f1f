package tui

import (
	"reflect"
	"time"

	"anuvad/experiments/run"
	"anuvad/tui/screen"
)

// polling is the state of the shared list of runs. It is polled, since the folder may be on NFS.
type polling struct {
	listing, listAgain bool
	nextListing        time.Time
	listErr            string
	ticks              int
}

const (
	// restFactor keeps listing to a small share of a core, however many runs there are.
	restFactor  = 400
	longestRest = 5 * time.Second
	tmuxTicks   = 5
)

func (a *app) tick() {
	a.host.After(time.Second, a.tick)
	a.screen().Update(screen.Tick{})
	if !a.listing && time.Now().After(a.nextListing) {
		a.listRuns()
	}
	if a.ticks++; a.ticks%tmuxTicks == 0 {
		a.askTmux()
	}
}

func (a *app) listRuns() {
	if a.listing {
		a.listAgain = true // the listing under way may have missed the change
		return
	}
	a.listing, a.listAgain = true, false
	dir, known := a.host.RunsDir, a.host.Runs
	a.host.Go(func() func() {
		start := time.Now()
		runs, err := run.List(dir)
		changed := !reflect.DeepEqual(runs, known)
		rest := min(restFactor*time.Since(start), longestRest)
		return func() {
			a.listing, a.nextListing = false, start.Add(rest)
			a.noteListError(err)
			if changed || !a.host.RunsLoaded {
				a.host.Runs, a.host.RunsLoaded = runs, true
				a.screen().Update(screen.RunsChanged{})
			}
			if a.listAgain {
				a.listRuns()
			}
		}
	})
}

// noteListError says each new fault once, not at every poll.
func (a *app) noteListError(err error) {
	if err == nil {
		a.listErr = ""
	} else if err.Error() != a.listErr {
		a.listErr = err.Error()
		a.host.Fail(err)
	}
}
