package run

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

const (
	queueLockFile = "queue.lock"
	// silenceLimit is how long a job on another host may miss its heartbeat. NFS may cache a file for a minute.
	silenceLimit = 2 * time.Minute
	// queueGrace is the time that a queue has to take its lock, after its runs were marked.
	queueGrace = 5 * time.Second
	// lockWait outlasts a viewer's probe and a queue's Mark.
	lockWait = time.Second
)

// ErrBusy says that another process holds the run or the queue.
var ErrBusy = errors.New("in use by another process")

// Owner identifies a process across hosts and reboots.
type Owner struct {
	Host   string `json:"host,omitempty"`
	BootID string `json:"boot_id,omitempty"`
	PID    int    `json:"pid,omitempty"`
}

var thisProcess = sync.OnceValue(func() Owner {
	host, _ := os.Hostname()
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id") // without one, the host name alone decides
	return Owner{Host: host, BootID: strings.TrimSpace(string(boot)), PID: os.Getpid()}
})

// Local reports whether the process ran on this host since it last booted, so that its PID and its locks mean something.
func (o Owner) Local() bool {
	return o.Host == thisProcess().Host && o.BootID == thisProcess().BootID
}

// whyDead says how the job or queue that the status relies on went missing, or "" if none did.
func (r Run) whyDead(s Status) string {
	silence := time.Since(s.Updated)
	switch {
	case !s.State.Active() || s.State == Queued && s.SlurmJob != "":
		return ""
	case s.Host == thisProcess().Host && !s.Local():
		return s.Host + " restarted"
	case s.State == Queued:
		if silence > queueGrace && r.lacksQueue(s) {
			return "its queue ended before starting it"
		}
	case s.Local():
		if free(r.path(lockFile)) {
			return "its job was killed, or crashed"
		}
	case silence > silenceLimit:
		return fmt.Sprintf("no heartbeat from %s since %s", s.Host, s.Updated.Local().Format(time.DateTime))
	}
	return ""
}

// NeedsStart reports whether the run is unfinished, and nothing is there to train it. That is so as soon as its queue is
// killed, though it shows as Dead only later.
func (e Entry) NeedsStart() bool {
	return e.Status.State != Finished && !e.Status.State.Active() || e.lacksQueue(e.Status)
}

func (r Run) lacksQueue(s Status) bool {
	if s.State != Queued || s.SlurmJob != "" || !s.Local() {
		return false
	}
	for _, dir := range []string{r.Dir, filepath.Dir(r.Dir)} {
		if !free(filepath.Join(dir, queueLockFile)) {
			return false
		}
	}
	return true
}

// free reports whether nothing holds the lock at path. It creates nothing, so a read-only folder can be watched.
func free(path string) bool {
	probe := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer probe.Close()
	got, err := probe.TryRLock()
	return got || errors.Is(err, fs.ErrNotExist)
}

func acquire(path string) (*flock.Flock, error) {
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	lock := flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("%s is %w", filepath.Dir(path), ErrBusy)
	} else if err != nil {
		return nil, err
	}
	return lock, nil
}

// lock makes this process the run's only writer. Some NFS mounts keep locks to one host, so another host's fresh
// heartbeat counts as a lock too.
func (r Run) lock() (*flock.Flock, Status, error) {
	lock, err := acquire(r.path(lockFile))
	if err != nil {
		return nil, Status{}, err
	}
	status, err := r.recorded()
	if err == nil && status.State == Running && !status.Local() && r.whyDead(status) == "" {
		err = fmt.Errorf("%s is %w, on %s; if that has died, try again in %.0f minutes", r.Dir, ErrBusy, status.Host, silenceLimit.Minutes())
	}
	if err != nil {
		return nil, Status{}, errors.Join(err, lock.Close())
	}
	return lock, status, nil
}

// LockQueue makes this process the one queue of the run or experiment in dir, or returns ErrBusy. A run that is marked
// Queued, and not in Slurm, shows as Dead when no process holds this lock.
func LockQueue(dir string) (io.Closer, error) {
	lock, err := acquire(filepath.Join(dir, queueLockFile))
	if err != nil {
		return nil, err
	}
	return lock, nil
}
