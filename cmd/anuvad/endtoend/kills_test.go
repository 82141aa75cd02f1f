//go:build soak

package endtoend

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
)

const (
	soakKills         = 200
	killsPerMatrix    = 20
	leastKillsOfAKind = 10
)

// A moment is a state of an experiment's folder that a kill waits for.
type moment struct {
	name string
	come func(dir string, runs []run.Entry) bool
}

func anyRun(holds func(run.Entry) bool) func(string, []run.Entry) bool {
	return func(_ string, runs []run.Entry) bool { return slices.ContainsFunc(runs, holds) }
}

func unfinishedFile(pattern string) func(string, []run.Entry) bool {
	return func(dir string, _ []run.Entry) bool {
		paths, _ := filepath.Glob(filepath.Join(dir, "*", pattern))
		return slices.ContainsFunc(paths, func(path string) bool {
			info, err := os.Stat(path)
			return err == nil && time.Since(info.ModTime()) < 50*time.Millisecond // else an earlier kill left it
		})
	}
}

var (
	queueing = moment{"queueing", anyRun(func(e run.Entry) bool { return e.Status.State == run.Queued })}
	learning = moment{"learning the vocabulary", anyRun(func(e run.Entry) bool {
		_, err := os.Stat(e.VocabularyPath())
		return e.Status.State == run.Running && e.Status.Parent == "" && err != nil
	})}
	moments = []moment{
		queueing,
		{"training", anyRun(isTraining)},
		{"saving the best", unfinishedFile(".best*")},
		{"saving the latest", unfinishedFile(".latest*")},
		{"writing outputs", unfinishedFile("splits/*/.*")},
		{"changing phase", anyRun(func(e run.Entry) bool {
			return e.Status.State == run.Running && e.Status.Parent != "" && !e.HasModel()
		})},
	}
)

// killer kills the processes of one experiment, and counts the kills that landed by their moment.
type killer struct {
	*lab
	random *rand.Rand
	landed map[string]int
	total  int
}

// workers lists the queues and engines that were given a folder in dir, which only this test's commands can have started.
func workers(dir string) (pids []int) {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		line, _ := os.ReadFile(path)
		if args := strings.Split(string(line), "\x00"); len(args) > 2 && (args[2] == dir || filepath.Dir(args[2]) == dir) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			pids = append(pids, pid)
		}
	}
	return pids
}

// killAt runs a command until the moment comes, and kills one process or all. It reports false if the work ended first.
func (k *killer) killAt(at moment, name string, args []string) bool {
	dir, command := filepath.Join(k.runs, name), k.start("", args...)
	var failure error
	ended := make(chan struct{})
	go func() { failure = command.Wait(); close(ended) }()
	for {
		select {
		case <-ended:
			if failure != nil {
				k.Fatalf("%q failed before any kill: %v\n%s", args, failure, &command.stderr)
			}
			return false
		default:
		}
		if group, err := run.Find(k.runs, name); err == nil && at.come(dir, group.Runs) {
			break
		}
		time.Sleep(200 * time.Microsecond)
	}
	if at.name == "training" {
		time.Sleep(time.Duration(k.random.IntN(200)) * time.Millisecond)
	}
	victims := append(workers(dir), command.Process.Pid)
	if k.random.IntN(2) == 0 && len(victims) > 1 {
		runtest.Check(k, ignoreGone(syscall.Kill(victims[k.random.IntN(len(victims)-1)], syscall.SIGKILL)))
		time.Sleep(time.Duration(k.random.IntN(50)) * time.Millisecond) // for the others to notice
	}
	for runtest.Check(k, ignoreGone(syscall.Kill(command.Process.Pid, syscall.SIGKILL))); len(victims) > 0; victims = workers(dir) {
		for _, pid := range victims {
			runtest.Check(k, ignoreGone(syscall.Kill(pid, syscall.SIGKILL)))
		}
	}
	<-ended
	k.until("the killed have let go of their locks", func() bool {
		return !slices.ContainsFunc(k.find(name).Runs, func(e run.Entry) bool { return e.Status.State.Active() && !e.NeedsStart() })
	})
	k.landed[at.name]++
	k.total++
	return true
}

func ignoreGone(err error) error {
	if errors.Is(err, syscall.ESRCH) {
		return nil
	}
	return err
}

func TestSoakTwoHundredKillsChangeNoResult(t *testing.T) {
	k := &killer{lab: newLab(t), random: rand.New(rand.NewPCG(1, 1)), landed: map[string]int{}}
	experiment := func(name string) []string {
		return matrix(name, "train.validate_every=10", "train.average_steps=4", "train.bpe_dropout=0.1")
	}
	k.anuvad(0, experiment("straight")...)
	for round := 1; k.total < soakKills; round++ {
		name := fmt.Sprint("killed-", round)
		resume := []string{"resume", name}
		going := k.killAt(queueing, name, experiment(name)) && k.killAt(learning, name, resume)
		for kills := 2; going && kills < killsPerMatrix; kills++ {
			going = k.killAt(moments[k.random.IntN(len(moments))], name, resume)
		}
		k.anuvad(0, resume...)
		k.wantSameTable("straight", name)
		k.wantSameCurves("straight", name)
	}
	t.Log(k.landed)
	for _, at := range append(moments, learning) {
		if k.landed[at.name] < leastKillsOfAKind {
			t.Errorf("only %d kills came while %s", k.landed[at.name], at.name)
		}
	}
}
