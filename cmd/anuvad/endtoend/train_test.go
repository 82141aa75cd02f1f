package endtoend

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
)

func TestEveryWayOfStoppingResumesToTheUninterruptedResult(t *testing.T) {
	l := newLab(t)
	advances := func() run.Entry {
		from := l.find("broken").Runs[0].Status.Step
		return l.await("broken", func(e run.Entry) bool { return isTraining(e) && e.Status.Step > from })
	}
	l.anuvad(0, append(train("scenes", "broken", endless), "--detach")...)
	l.await("broken", isTraining)
	l.anuvad(0, "stop", "broken").says("has stopped")

	follower := l.start("", "resume", "broken")
	advances()
	follower.signal(syscall.SIGINT)
	follower.exits(3).says("resumed from step", "anuvad resume broken")

	follower = l.start("", "resume", "broken")
	runtest.Check(t, syscall.Kill(advances().Status.PID, syscall.SIGTERM))
	follower.exits(3)

	follower = l.start("", "resume", "broken")
	runtest.Check(t, syscall.Kill(advances().Status.PID, syscall.SIGKILL))
	follower.exits(1).says("killed", "resumed from step")

	history, err := l.find("broken").Runs[0].History()
	runtest.Check(t, err)
	last := max(l.find("broken").Runs[0].Status.Step, history.Epochs[len(history.Epochs)-1].Step)
	end := fmt.Sprint("train.max_steps=", last+45)
	l.anuvad(0, "resume", "broken", "--set", end).says("train.max_steps goes from", "LENGTH RATIO", "LOOPING", "generated")
	l.anuvad(0, train("scenes", "whole", end)...)
	l.wantSame(l.find("whole"), l.find("broken"))
	l.anuvad(0, "resume", "broken").says("Nothing to start")
}

func TestSamplingAveragingAndRDropResumeToTheUninterruptedResult(t *testing.T) {
	l := newLab(t)
	sets := []string{"train.threads=2", "train.bpe_dropout=0.1", "train.average_steps=4", "train.rdrop=1"}
	l.anuvad(0, train("scenes", "whole", sets...)...)
	l.anuvad(0, train("scenes", "halves", append(sets, "train.max_steps=20")...)...)
	l.anuvad(0, "resume", "halves", "--set", "train.max_steps=40").says("resumed from step 20")
	l.wantSame(l.find("whole"), l.find("halves"))
}

func TestAHangUpLeavesTheRunGoing(t *testing.T) {
	l := newLab(t)
	follower := l.start("", train("scenes", "night", endless)...)
	l.await("night", isTraining)
	follower.signal(syscall.SIGHUP)
	follower.exits(-1)
	before := l.find("night").Runs[0].Status
	after := l.await("night", func(e run.Entry) bool { return !isTraining(e) || e.Status.Step > before.Step+40 }).Status
	if after.State != run.Running {
		t.Fatalf("the run is %s: %s", after.State, after.Reason)
	}
	l.anuvad(0, "resume", "night", "--detach").says("Nothing to start")
	if now := l.find("night").Runs[0].Status; now.PID != before.PID {
		t.Errorf("the engine was %d and is %d", before.PID, now.PID)
	}
}

func TestANaNStopsTheRunAndKeepsTheBestCheckpoint(t *testing.T) {
	l := newLab(t)
	l.anuvad(0, train("scenes", "blown")...)
	r := l.find("blown").Runs[0]
	best := l.tensors(r.BestPath())
	l.anuvad(1, "resume", "blown", "--set", "train.max_steps=200", "--set", "train.learning_rate=1e30").says("NaN", "is kept", "learning_rate")
	if state := r.Run.Status().State; state != run.Failed || !slices.Equal(best, l.tensors(r.BestPath())) {
		t.Errorf("the run is %s, or its best checkpoint changed", state)
	}
	if output := l.start("a red ball\n", "translate", "blown").exits(0).lines(); output[0] == "" {
		t.Error("the kept checkpoint translates to nothing")
	}
}

func TestPrintedScoresAreThoseOfTheOutputFiles(t *testing.T) {
	l := newLab(t)
	type scores struct{ BLEU, ChrF float64 }
	var result struct {
		State run.State
		Runs  []struct {
			Best struct {
				BLEU float64 `json:"dev_bleu"`
			}
			Splits []struct{ Scores scores }
		}
	}
	l.anuvad(0, append(train("scenes", "scored", "train.max_steps=80"), "--json")...).decode(&result)
	group := l.find("scored")
	r, direction := group.Runs[0], group.Directions()[0]
	var want scores
	l.anuvad(0, "score", r.ReferencePaths("dev", direction)[0], r.OutputPath("dev", direction), "--json").decode(&want)
	got := result.Runs[0]
	if result.State != run.Finished || want.BLEU == 0 || got.Splits[0].Scores != want || math.Abs(got.Best.BLEU-want.BLEU) > 1e-9 {
		t.Errorf("train gave %+v, and score gave %+v", result, want)
	}
}

func TestWatchingTwiceTrainsOnce(t *testing.T) {
	l := newLab(t)
	args := append(slices.Delete(train("scenes", ""), 2, 4), "--watch") // without --name
	first := l.anuvad(0, args...).says("no terminal", "started on cpu")
	second := l.anuvad(0, args...)
	if groups, _ := run.Groups(l.runs); len(groups) != 1 || strings.Contains(second.stderr.String(), "started") || !slices.Equal(first.lines(), second.lines()) {
		t.Errorf("there are %d runs, and the second time said:\n%s%s", len(groups), &second.stdout, &second.stderr)
	}
	l.anuvad(1, train("scenes", "scenes")...).says("already exists")
}

func TestRefusalsAndDryRunsMakeNoFolder(t *testing.T) {
	l := newLab(t)
	l.anuvad(1, "train", "scenes", "--device", "cuda").says("a GPU was asked for")
	l.anuvad(1, "train", "scenes", "--set", "train.pateince=2").says("train.pateince")
	l.anuvad(1, "train", "scenes", "--name", "../escape").says("will not do as a name")
	l.anuvad(0, "train", "vg-tag-setups", "--dry-run").says("TRAIN PAIRS", "for 30 scores")
	l.anuvad(0, "doctor").says("libtorch", "Device")
	l.env = append(l.env, "ANUVAD_ENGINE=/no/such/engine")
	l.anuvad(1, "train", "scenes").says("make build")
	l.anuvad(1, "doctor").says("make build", "Terminal")
	if _, err := os.Stat(l.runs); err == nil {
		t.Errorf("%s was made", l.runs)
	}
}
