package endtoend

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"anuvad/experiments/run"
)

// matrix is two setups of two phases each.
func matrix(name string, sets ...string) []string {
	return train("vg-tag-setups", name, append([]string{"setup=no-tag,target-tag", "train.max_steps=60"}, sets...)...)
}

func (l *lab) wantSameTable(a, b string) {
	l.Helper()
	score := regexp.MustCompile(`,[1-9]\d*\.\d+`)
	table := func(name string) string {
		return strings.ReplaceAll(l.anuvad(0, "table", name, "--split", "test", "--format", "csv").stdout.String(), name, "NAME")
	}
	if x, y := table(a), table(b); x != y || len(score.FindAllString(x, -1)) != len(l.find(a).Runs) {
		l.Errorf("the table of %s is\n%s\nand that of %s is\n%s", a, x, b, y)
	}
	l.wantSame(l.find(a), l.find(b))
}

// killQueue kills the queue that started an engine, with all its engines, as a power cut would. It reports false if
// the engine had ended already.
func killQueue(engine int) bool {
	queue, err := syscall.Getpgid(engine)
	return err == nil && syscall.Kill(-queue, syscall.SIGKILL) == nil
}

func TestAKilledMatrixResumesToTheSameTable(t *testing.T) {
	l := newLab(t)
	l.anuvad(0, matrix("straight")...).says("anuvad table straight", "LOOPING")

	l.anuvad(0, append(matrix("killed"), "--detach")...)
	for _, phase := range []string{"phase1", "phase2"} {
		l.await("killed", func(e run.Entry) bool {
			return isTraining(e) && e.Status.Labels.Phase == phase && killQueue(e.Status.PID)
		})
		l.awaitEnd("killed")
		l.anuvad(0, "resume", "killed", "--detach").says("Resuming")
	}
	l.anuvad(0, "resume", "killed")
	l.wantSameTable("straight", "killed")
}

func TestAFailedCellLeavesTheOthersAndResumeDoesOnlyThat(t *testing.T) {
	l := newLab(t)
	l.anuvad(1, train("scenes", "rates", "train.learning_rate=1e30,5e-3")...).says("NaN", "1 failed", "anuvad resume rates")
	runs := l.find("rates").Runs
	if got := fmt.Sprint(runs[0].Status.State, " ", runs[1].Status.State); got != "failed finished" {
		t.Fatalf("the runs are %s", got)
	}
	l.anuvad(1, "resume", "rates").says("Resuming 1 of the 2 runs")
	if now := runs[1].Run.Status(); !now.Updated.Equal(runs[1].Status.Updated) {
		t.Error("the finished run was started again")
	}
	if _, err := os.Stat(runs[1].OutputPath("dev", l.find("rates").Directions()[0])); err != nil {
		t.Error(err)
	}
}
