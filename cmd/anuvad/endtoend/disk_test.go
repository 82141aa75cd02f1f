//go:build soak

package endtoend

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
)

// labOnOwnDisk gives a lab whose runs are on a small tmpfs. Mounting one needs a namespace, so the test runs again in
// a child that has its own; the parent gets nil, and only waits for that.
func labOnOwnDisk(t *testing.T) *lab {
	const inside = "ANUVAD_TEST_NAMESPACE"
	if os.Getenv(inside) == "" {
		child := exec.Command("unshare", "--map-root-user", "--mount", os.Args[0], "-test.run", "^"+t.Name()+"$")
		child.Env = append(os.Environ(), inside+"=1")
		outputOf(t, child)
		return nil
	}
	l, disk := newLab(t), t.TempDir()
	runtest.Check(t, syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=16m"))
	t.Cleanup(func() { runtest.Check(t, syscall.Unmount(disk, syscall.MNT_DETACH)) })
	l.useRuns(disk)
	return l
}

// fill takes all the room that the disk has or gains, until the function that it returns is called.
func (l *lab) fill() (free func()) {
	ballast, err := os.Create(filepath.Join(l.runs, "ballast"))
	runtest.Check(l, err)
	block := make([]byte, 4096)
	for err == nil {
		_, err = ballast.Write(block)
	}
	done, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		for {
			select {
			case <-done:
				return
			default:
				_, _ = ballast.Write(block)
			}
		}
	}()
	return func() {
		close(done)
		<-ended
		runtest.Check(l, errors.Join(ballast.Close(), os.Remove(ballast.Name())))
	}
}

func TestSoakAFullDiskIsNamedAndCostsOneInterval(t *testing.T) {
	l := labOnOwnDisk(t)
	if l == nil {
		return
	}
	follower := l.start("", train("scenes", "hurt", longer)...)
	l.await("hurt", func(e run.Entry) bool { return isTraining(e) && e.Status.Step > 20 })
	free := l.fill()
	follower.exits(1).says("no space left on device", "Free some space")
	l.anuvad(0, "runs", "--json").says(`"failed"`, "no space left on device")
	l.anuvad(1, "resume", "hurt").says("Free some space")
	l.anuvad(1, train("scenes", "new")...).says("Free some space")
	l.start("a red ball\n", "translate", "hurt").exits(0)
	free()
	if left, _ := filepath.Glob(filepath.Join(l.runs, "*")); len(left) != 1 {
		t.Errorf("the disk holds %q", left)
	}
	l.wantWhole()
}

func TestSoakAReadOnlyFolderIsReadAndNamed(t *testing.T) {
	l := labOnOwnDisk(t)
	if l == nil {
		return
	}
	l.anuvad(0, train("scenes", "done")...)
	l.cutShort()
	remount := func(flags uintptr) bool { return syscall.Mount("", l.runs, "", syscall.MS_REMOUNT|flags, "") == nil }
	l.until("the disk is read-only", func() bool { return remount(syscall.MS_RDONLY) })
	l.anuvad(0, "runs").says("finished", "dead")
	l.anuvad(0, "table", "done")
	l.anuvad(0, "export", "csv", "done", "--output", filepath.Join(t.TempDir(), "curves.csv"))
	l.start("a red ball\n", "translate", "done").exits(0)
	l.anuvad(1, "resume", "hurt").says("read-only file system", "a folder that can be written")
	l.anuvad(1, train("scenes", "new")...).says("read-only file system", "a folder that can be written")
	l.until("the disk can be written", func() bool { return remount(0) })
	l.wantWhole()
}
