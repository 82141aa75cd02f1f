package schedule

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"anuvad/experiments/messages"
	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
)

// TestMain lets the test binary stand in for anuvad and for its engine, so that real processes hold real locks.
func TestMain(m *testing.M) {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	role := ""
	if len(os.Args) > 1 && !strings.HasPrefix(os.Args[1], "-") {
		role = os.Args[1]
		ctx, _ = signal.NotifyContext(ctx, syscall.SIGTERM)
	}
	var err error
	switch role {
	case "":
		m.Run()
	case QueueCommand:
		err = RunQueue(ctx, os.Args[2], os.Args[4], os.Stdout)
	case JobCommand:
		err = RunJob(ctx, os.Args[2], os.Args[4])
	case "devices":
		gpus, _ := strconv.Atoi(os.Getenv("FAKE_GPUS"))
		err = json.NewEncoder(os.Stdout).Encode(messages.Devices{CUDABuild: true, GPUs: gpus})
	case "train":
		err = fakeTraining(ctx, os.Args[2], os.Args[4])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// Files in a run's folder that tell the fake engine what to do.
const (
	hold  = "hold"  // train until it is removed
	fail  = "fail"  // end as failed
	crash = "crash" // die before claiming the run
)

func fakeTraining(ctx context.Context, dir, device string) error {
	told := func(name string) bool { _, err := os.Stat(filepath.Join(dir, name)); return err == nil }
	if told(crash) {
		return fmt.Errorf("libtorch.so: cannot open shared object file")
	}
	job, err := run.Claim(dir)
	if err != nil {
		return err
	}
	trace, err := os.OpenFile(os.Getenv("FAKE_TRACE"), os.O_APPEND|os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	fmt.Fprintln(trace, filepath.Base(dir))
	if err := job.Log(run.Event{Kind: run.StartEvent, Device: device}); err != nil {
		return err
	}
	for told(hold) {
		if ctx.Err() != nil || job.StopRequested() {
			return job.Finish(run.Stopped, "asked to")
		}
		time.Sleep(5 * time.Millisecond)
	}
	if told(fail) {
		return job.Finish(run.Failed, "the loss is NaN")
	}
	return job.Finish(run.Finished, "done")
}

// machine is a computer with its own device locks, on which the fake engine runs.
type machine struct {
	*testing.T
	runsDir, trace string
}

func newMachine(t *testing.T, cores, gpus int) machine {
	self, err := os.Executable()
	runtest.Check(t, err)
	m := machine{t, t.TempDir(), filepath.Join(t.TempDir(), "trace")}
	runtest.Check(t, os.WriteFile(m.trace, nil, 0o666))
	for key, value := range map[string]string{
		"ANUVAD_ENGINE": self, "ANUVAD_LOCKS": t.TempDir(), "FAKE_TRACE": m.trace, "CUDA_VISIBLE_DEVICES": "",
		"GOMAXPROCS": strconv.Itoa(cores), "FAKE_GPUS": strconv.Itoa(gpus), seatsVariable: "",
	} {
		t.Setenv(key, value)
	}
	return m
}

// create makes a run or an experiment that is stopped when the test ends.
func (m machine) create(name, recipe string, sets ...string) run.Group {
	group := runtest.Create(m, m.runsDir, name, recipe, append([]string{"train.threads=1"}, sets...)...)
	m.Cleanup(func() {
		m.stop(group)
		lock, err := run.LockQueue(group.Dir)
		for tries := 0; err != nil && tries < 30; tries++ {
			lock, err = run.LockQueue(group.Dir)
		}
		runtest.Check(m, err)
		lock.Close()
	})
	return group
}

func (m machine) tell(what string, runs ...run.Entry) {
	for _, entry := range runs {
		runtest.Check(m, os.WriteFile(filepath.Join(entry.Dir, what), nil, 0o666))
	}
}

func (m machine) untell(what string, runs ...run.Entry) {
	for _, entry := range runs {
		runtest.Check(m, os.Remove(filepath.Join(entry.Dir, what)))
	}
}

func (m machine) resume(group run.Group, options Options, want int) {
	m.Helper()
	resumed, err := Resume(context.Background(), group, nil, options)
	if err != nil || resumed.Started != want {
		m.Fatalf("resume started %d runs of %s, want %d; error %v", resumed.Started, group.Name, want, err)
	}
}

func (m machine) stop(group run.Group) {
	m.Helper()
	_, err := Stop(context.Background(), group)
	runtest.Check(m, err)
	m.follow(group)
}

func (m machine) follow(group run.Group) run.Group {
	m.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	group, err := Follow(ctx, group, nil)
	if err != nil {
		m.Fatalf("%s is still %s: %v", group.Name, states(group), err)
	}
	return group
}

// await waits until the runs' states are want, and a running one has said which device it has.
func (m machine) await(group run.Group, want string) run.Group {
	m.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		group = Refresh(group)
		settled := states(group) == want
		for _, entry := range group.Runs {
			settled = settled && (entry.Status.State != run.Running || entry.Status.Device != "")
		}
		if settled {
			return group
		}
	}
	m.Fatalf("%s is %s, want %s", group.Name, states(group), want)
	return group
}

// stays checks that the states are want, and still are after a queue has had time to act.
func (m machine) stays(group run.Group, want string) run.Group {
	m.Helper()
	m.await(group, want)
	time.Sleep(6 * devicePoll)
	if group = Refresh(group); states(group) != want {
		m.Fatalf("%s went from %s to %s", group.Name, want, states(group))
	}
	return group
}

// started lists the runs that engines have taken up, in order.
func (m machine) started() []string {
	text, err := os.ReadFile(m.trace)
	runtest.Check(m, err)
	return strings.Fields(string(text))
}

func states(group run.Group) string {
	var states []string
	for _, entry := range group.Runs {
		states = append(states, string(entry.Status.State))
	}
	return strings.Join(states, " ")
}

func only(t testing.TB, entry run.Entry) run.Group {
	group, err := run.Find("", entry.Dir)
	runtest.Check(t, err)
	return group
}
