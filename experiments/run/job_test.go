package run_test

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
)

var check = runtest.Check

func equal[T any](t rapid.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func says(t *testing.T, got any, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		t.Errorf("got %v, want %q in it", got, want)
	}
}

func single(t *testing.T, sets ...string) run.Run {
	return runtest.Create(t, t.TempDir(), "one", "vg-paper", sets...).Runs[0].Run
}

func editStatus(t *testing.T, r run.Run, edit func(*run.Status)) {
	status := r.Status()
	edit(&status)
	text, err := json.Marshal(status)
	check(t, err)
	check(t, os.WriteFile(filepath.Join(r.Dir, "status.json"), text, 0o666))
}

// TestMain doubles as a job that can be killed.
func TestMain(m *testing.M) {
	if dir := os.Getenv("CLAIM_AND_WAIT"); dir != "" {
		job, err := run.Claim(dir)
		fmt.Println(err)
		<-job.Stop()
		return
	}
	m.Run()
}

func TestAKilledJobIsDeadAtOnceAndItsRunFree(t *testing.T) {
	t.Parallel()
	r := single(t)
	job := exec.CommandContext(t.Context(), os.Args[0])
	job.Env = append(os.Environ(), "CLAIM_AND_WAIT="+r.Dir)
	out, err := job.StdoutPipe()
	check(t, err)
	check(t, job.Start())
	claimed, _ := bufio.NewReader(out).ReadString('\n')
	equal(t, "claim", claimed, "<nil>\n")
	equal(t, "state", r.Status().State, run.Running)
	_, err = run.Claim(r.Dir)
	equal(t, "second claim is busy", errors.Is(err, run.ErrBusy), true)

	check(t, job.Process.Kill())
	says(t, job.Wait(), "killed")
	equal(t, "state", r.Status().State, run.Dead)
	runtest.Train(t, r, run.Finished, "done", 1)
	equal(t, "state", r.Status().State, run.Finished)
}

func TestJobsElsewhereAreJudgedByHeartbeat(t *testing.T) {
	r := single(t)
	runtest.Train(t, r, run.Stopped, "", 1)
	here := r.Status().Owner
	for _, c := range []struct {
		owner run.Owner
		age   time.Duration
		want  string
	}{
		{run.Owner{Host: here.Host, BootID: "earlier"}, 0, "dead " + here.Host + " restarted"},
		{run.Owner{Host: "node7", BootID: "b"}, time.Hour, "dead no heartbeat from node7"},
		{run.Owner{Host: "node7", BootID: "b"}, time.Second, "running"},
	} {
		editStatus(t, r, func(s *run.Status) { s.State, s.Owner, s.Updated = run.Running, c.owner, time.Now().Add(-c.age) })
		says(t, string(r.Status().State)+" "+r.Status().Reason, c.want)
	}
	says(t, r.Mark(run.Queued, ""), "in use by another process, on node7")
}

func TestQueuedRunsDieWithTheirQueue(t *testing.T) {
	group := runtest.Create(t, t.TempDir(), "two", "vg-paper", "seed=1,2")
	local, submitted := group.Runs[0].Run, group.Runs[1].Run
	queue, err := run.LockQueue(group.Dir)
	check(t, errors.Join(err, local.Mark(run.Queued, ""), submitted.MarkSubmitted("12")))
	for _, r := range []run.Run{local, submitted} {
		editStatus(t, r, func(s *run.Status) { s.Updated = time.Now().Add(-time.Hour) })
	}
	equal(t, "with its queue", local.Status().State, run.Queued)
	check(t, queue.Close())
	equal(t, "without", []run.State{local.Status().State, submitted.Status().State}, []run.State{run.Dead, run.Queued})
	check(t, local.Mark(run.Queued, ""))
	for r, want := range map[run.Run]bool{local: true, submitted: false} {
		equal(t, r.Name+" needs a start, with no wait", run.Entry{Run: r, Status: r.Status()}.NeedsStart(), want)
	}
}

func TestTheStopFileReachesTheJob(t *testing.T) {
	t.Parallel()
	r := single(t)
	job := runtest.Claim(t, r)
	check(t, r.RequestStop())
	equal(t, "shown", r.Status().Summary().StateText, "stopping")
	<-job.Stop()
	check(t, job.Finish(run.Stopped, "asked"))
	equal(t, "stop file", r.StopRequested(), false)
}

func TestProgressFollowsTheStoppingRule(t *testing.T) {
	for limit, want := range map[string]string{"100": "0.43 4m0s true", "4": "0.75 1m0s false"} {
		r := single(t, "train.max_epochs="+limit)
		runtest.Train(t, r, run.Stopped, "", 10, 20, 15) // patience 5 from epoch 2, at a minute an epoch
		status := r.Status()
		status.State = run.Running
		left, atLeast := status.TimeLeft()
		equal(t, "at most "+limit, fmt.Sprintf("%.2f %v %v", status.Progress(), left, atLeast), want)
	}
}

func TestAResumeTakesBackABestThatItRewinds(t *testing.T) {
	r := single(t)
	runtest.Train(t, r, run.Stopped, "", 10, 20, 30)
	job := runtest.Claim(t, r)
	check(t, job.Log(run.Event{Kind: run.ResumeEvent, Step: 25}))
	check(t, job.Finish(run.Stopped, "asked"))
	equal(t, "best and step", []float64{r.Status().Best.DevBLEU, float64(r.Status().Step)}, []float64{20, 25})
}

func TestALostStatusComesBackFromTheLog(t *testing.T) {
	r := single(t)
	runtest.Train(t, r, run.Finished, "patience", 10, 20, 15)
	want := r.Status().Summary()
	want.Device = ""
	check(t, os.Truncate(filepath.Join(r.Dir, "status.json"), 5))
	equal(t, "summary", r.Status().Summary(), want)
}

func TestWhatARunPreparesShowsUntilItTrains(t *testing.T) {
	t.Parallel()
	r := single(t)
	job := runtest.Claim(t, r)
	awaitReason := func(want string) {
		for start := time.Now(); r.Status().Reason != want && time.Since(start) < 30*time.Second; {
			time.Sleep(10 * time.Millisecond)
		}
		equal(t, "reason", r.Status().Reason, want)
	}
	job.Preparing("features")
	awaitReason("features")
	check(t, job.Log(run.Event{Kind: run.StartEvent}))
	awaitReason("")
	check(t, job.Finish(run.Stopped, ""))
}
