//go:build soak

package endtoend

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"

	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
)

// longer gives a fault time to come between two checkpoints.
const longer = "train.max_steps=400"

// cutShort starts a run called "hurt", and kills its queue and engine after its second checkpoint.
func (l *lab) cutShort(sets ...string) run.Entry {
	l.Helper()
	l.anuvad(0, append(train("scenes", "hurt", append(sets, longer)...), "--detach")...)
	entry := l.await("hurt", func(e run.Entry) bool { return isTraining(e) && e.Status.Step > 60 && killQueue(e.Status.PID) })
	l.awaitEnd("hurt")
	return entry
}

// wantWhole resumes "hurt", which must go on from a checkpoint, and end as a run with no fault does.
func (l *lab) wantWhole(said ...string) {
	l.Helper()
	resumed := l.anuvad(0, "resume", "hurt").says(said...)
	if !regexp.MustCompile(`resumed from step [1-9]`).Match(resumed.stderr.Bytes()) {
		l.Errorf("it did not go on from a checkpoint:\n%s", &resumed.stderr)
	}
	l.anuvad(0, train("scenes", "whole", longer)...)
	l.wantSame(l.find("whole"), l.find("hurt"))
	l.wantSameCurves("whole", "hurt")
}

func (l *lab) edit(path string, change func([]byte) []byte) {
	l.Helper()
	runtest.Check(l, os.WriteFile(path, change(l.read(path)), 0o600))
}

func halved(content []byte) []byte { return content[:len(content)/2] }

func TestSoakATornLastEventIsPassedOver(t *testing.T) {
	l := newLab(t)
	l.edit(filepath.Join(l.cutShort().Dir, "events.jsonl"), func(log []byte) []byte { return append(log, `{"event":"epoch","step":9`...) })
	l.anuvad(0, "runs").says("dead")
	l.wantWhole()
}

func TestSoakATruncatedLatestCheckpointCostsOneInterval(t *testing.T) {
	l := newLab(t)
	l.anuvad(0, append(train("scenes", "hurt", longer), "--detach")...)
	r := l.await("hurt", func(e run.Entry) bool { return isTraining(e) && e.Status.Step > 60 })
	l.anuvad(0, "stop", "hurt")
	l.edit(r.LatestPath(), halved)
	l.wantWhole("latest.safetensors was damaged")
}

func TestSoakATruncatedBestCheckpointIsNamed(t *testing.T) {
	l := newLab(t)
	l.anuvad(0, train("scenes", "hurt")...)
	l.edit(l.find("hurt").Runs[0].BestPath(), halved)
	l.start("a red ball\n", "translate", "hurt").exits(1).says("best.safetensors is damaged", "restore that file")
	l.anuvad(0, "resume", "hurt", "--set", longer).says("is written again")
	l.anuvad(0, train("scenes", "whole", longer)...)
	l.wantSame(l.find("whole"), l.find("hurt"))
}

// After a power cut a file may have its length and not yet its last block, which then reads as zeros.
func TestSoakARebootIsNamedAndResumed(t *testing.T) {
	l := newLab(t)
	r := l.cutShort()
	l.edit(filepath.Join(r.Dir, "status.json"), func(status []byte) []byte {
		return bytes.Replace(status, []byte(r.Status.BootID), []byte("an earlier boot"), 1)
	})
	l.edit(filepath.Join(r.Dir, "events.jsonl"), func(log []byte) []byte { return append(log, make([]byte, 4096)...) })
	l.anuvad(0, "runs").says("dead", "restarted")
	l.wantWhole()
}

func TestSoakAKilledEngineOrQueueIsNamed(t *testing.T) {
	l := newLab(t)
	follower := l.start("", train("scenes", "hurt", longer)...)
	runtest.Check(t, syscall.Kill(l.await("hurt", func(e run.Entry) bool { return isTraining(e) && e.Status.Step > 20 }).Status.PID, syscall.SIGKILL))
	follower.exits(1).says("the engine was killed", "anuvad resume hurt")
	l.wantWhole()

	follower = l.start("", matrix("queue")...)
	l.await("queue", func(e run.Entry) bool { return isTraining(e) && killQueue(e.Status.PID) })
	follower.exits(1).says("its queue ended", "anuvad resume queue")
}

func TestSoakManyResumesAtOnceStartOneEngine(t *testing.T) {
	l := newLab(t)
	r := l.cutShort()
	var followers []*process
	for range 8 {
		followers = append(followers, l.start("", "resume", "hurt"))
	}
	for _, follower := range followers {
		follower.exits(0)
	}
	if starts := bytes.Count(l.read(filepath.Join(r.Dir, "events.jsonl")), []byte(`"event":"start"`)); starts != 2 {
		t.Errorf("the run was started %d times in all", starts)
	}
	l.anuvad(0, train("scenes", "whole", longer)...)
	l.wantSame(l.find("whole"), l.find("hurt"))
}

func TestSoakACopyGoesOnByItself(t *testing.T) {
	l := newLab(t)
	original := l.cutShort()
	before := l.read(original.LatestPath())
	l.useRuns(filepath.Join(t.TempDir(), "नकल runs"))
	runtest.Check(t, os.CopyFS(filepath.Join(l.runs, "hurt"), os.DirFS(original.Dir)))
	l.wantWhole()
	if !bytes.Equal(before, l.read(original.LatestPath())) {
		t.Error("resuming the copy changed the original")
	}
}
