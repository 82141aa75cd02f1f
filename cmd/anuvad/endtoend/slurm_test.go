//go:build soak

package endtoend

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"anuvad/experiments/run"
)

func TestSoakSlurmGivesTheSameTable(t *testing.T) {
	l := newLab(t)
	// Neither a shell nor sbatch's file name patterns may read anything into a path.
	planted := filepath.Join(t.TempDir(), "planted")
	l.runs = filepath.Join(l.runs, `100%j 'लाल' "; $(touch $PLANTED)`)
	l.env = append(l.env, "ANUVAD_RUNS="+l.runs, "PLANTED="+planted)
	l.startCluster()

	l.anuvad(0, append(matrix("my cluster"), "--slurm", "--sbatch=--partition=closed", "--sbatch=--time=7", "--detach")...)
	submitted := l.jobs()
	listing := l.slurm("squeue", "--noheader", "--format=%P %l %E")
	if len(submitted) != 4 || strings.Count(listing, "closed 7:00") != 4 || strings.Count(listing, "afterok:") != 2 {
		t.Fatalf("want four jobs with the options, two of them after another:\n%s", listing)
	}
	l.anuvad(0, "resume", "my cluster", "--detach").says("Nothing to start")
	if now := l.jobs(); !slices.Equal(now, submitted) {
		t.Errorf("resuming turned jobs %v into %v", submitted, now)
	}

	// A job that is cancelled behind anuvad's back is submitted again, with the one that waited for it.
	l.slurm("scancel", submitted[0])
	l.anuvad(0, "resume", "my cluster", "--detach").says("Resuming 2 of the 4")
	if now := l.jobs(); len(now) != 4 || now[0] != submitted[1] {
		t.Errorf("after one was cancelled, jobs %v became %v", submitted, now)
	}
	l.anuvad(0, "stop", "my cluster")
	if left := l.jobs(); len(left) > 0 {
		t.Errorf("stopping left jobs %v", left)
	}
	l.anuvad(1, "resume", "my cluster", "--sbatch=--partition=absent").says("invalid partition")

	l.anuvad(0, "resume", "my cluster", "--sbatch=--partition=main", "--detach")
	l.await("my cluster", func(e run.Entry) bool { return e.Status.State == run.Running })
	l.anuvad(0, "stop", "my cluster")
	l.anuvad(0, "resume", "my cluster").says("Resuming")
	for _, entry := range l.find("my cluster").Runs {
		if entry.Status.SlurmJob == "" {
			t.Errorf("%s did not train in Slurm", entry.Name)
		}
	}
	l.anuvad(0, matrix("straight")...)
	l.wantSameTable("straight", "my cluster")
	if _, err := os.Stat(planted); err == nil {
		t.Error("a shell ran part of a path")
	}
}

func TestSoakSlurmCarriesOnPastAFailedCellAndSavesWhenCancelled(t *testing.T) {
	l := newLab(t)
	l.runs = filepath.Join(l.runs, `back\slash %j`)
	l.env = append(l.env, "ANUVAD_RUNS="+l.runs)
	l.startCluster()
	l.anuvad(1, append(matrix("rates", "setup=no-tag", "train.learning_rate=1e30,5e-3"), "--slurm")...).says("1 failed, 1 stopped")
	if summary := l.find("rates").Summary(); summary.Position != "2/4 runs" {
		t.Errorf("%s finished", summary.Position)
	}
	l.until("Slurm drops the failed run's later phase", func() bool { return len(l.jobs()) == 0 })

	// A time limit ends a job as scancel does.
	follower := l.start("", append(train("scenes", "limited", endless), "--slurm")...)
	r := l.await("limited", isTraining)
	l.slurm("scancel", l.jobs()[0])
	follower.exits(3)
	l.until("the job has ended", func() bool { return len(l.jobs()) == 0 })
	if log := string(l.read(r.LogPath())); !strings.Contains(log, "CANCELLED") {
		t.Errorf("Slurm's own words are not in the run's log: %q", log)
	}
}

func TestSoakSlurmHoldsARunForBothItsHelpers(t *testing.T) {
	l := newLab(t)
	l.startCluster()
	l.anuvad(0, append(synthetic("cluster"), "--slurm")...)
	l.anuvad(0, synthetic("straight")...)
	l.wantSame(l.find("straight"), l.find("cluster"))
}
