package schedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"

	"anuvad/experiments/client"
)

// devicePoll is how often a queue looks for a free device.
const devicePoll = 50 * time.Millisecond

// pool is the GPUs or CPU cores that a queue may use. Each is a lock file in a folder that all the machine's queues
// share, so a device comes free the moment that its engine ends, however it ends.
type pool struct {
	dir   string
	slots []slot
	seats int // for small runs on each GPU; 0 on the CPU

	// Only the queue that holds the turn takes slots. So a run that needs many cores is not starved by smaller ones,
	// and queues alternate.
	turn     *os.File
	nextTurn time.Time
	// A large run that waits closes its GPUs to small ones, of queues that take other turns too.
	closed lease
}

type slot struct {
	lock   string // the same for every process on the machine
	device string // as this process's engines know it
}

// lease is a device, and the locks that keep queues off it.
type lease struct {
	device string
	locks  []*os.File
}

func (l lease) release() {
	for _, lock := range l.locks {
		lock.Close()
	}
}

func openPool(ctx context.Context, name string) (*pool, error) {
	device, err := client.ParseDevice(name)
	if err != nil {
		return nil, err
	}
	gpus := 0
	if !device.CPU {
		devices, err := client.Devices(ctx)
		if err != nil {
			return nil, err
		}
		gpus = devices.GPUs
	}
	p := new(pool)
	if gpus > 0 || device.GPU {
		p.slots = gpuSlots(gpus, device.Index)
		if p.seats, err = seatsPerGPU(gpus); err != nil {
			return nil, err
		}
	} else {
		p.slots = coreSlots()
	}
	if len(p.slots) == 0 {
		return nil, fmt.Errorf("%s was asked for, and the engine sees no such GPU", name)
	}
	p.dir, err = lockDir()
	return p, err
}

// gpuSlots names each lock for the machine's GPU, since CUDA_VISIBLE_DEVICES numbers them anew for each process.
func gpuSlots(count, only int) []slot {
	visible := strings.FieldsFunc(os.Getenv("CUDA_VISIBLE_DEVICES"), func(r rune) bool { return r == ',' || r == ' ' })
	var slots []slot
	for i := range count {
		id := strconv.Itoa(i)
		if i < len(visible) {
			id = strings.ReplaceAll(visible[i], "/", "-")
		}
		if only < 0 || only == i {
			slots = append(slots, slot{"gpu-" + id, fmt.Sprintf("cuda:%d", i)})
		}
	}
	return slots
}

func coreSlots() []slot {
	slots := make([]slot, runtime.GOMAXPROCS(0))
	for i := range slots {
		slots[i] = slot{fmt.Sprintf("core-%d", i), "cpu"}
	}
	return slots
}

// lockDir is open to every user. It is not under $TMPDIR, which may differ between them. A Slurm allocation has its
// devices to itself, numbered from 0, so it has its own folder.
func lockDir() (string, error) {
	shared := "/tmp/anuvad-locks"
	if allocation := os.Getenv("SLURM_JOB_ID"); allocation != "" {
		shared += "-" + allocation
	}
	dir := cmp.Or(os.Getenv("ANUVAD_LOCKS"), shared)
	err := os.Mkdir(dir, 0o777)
	if err == nil {
		err = os.Chmod(dir, 0o777|os.ModeSticky)
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return "", fmt.Errorf("no folder for device locks; name one with ANUVAD_LOCKS: %w", err)
	}
	return dir, nil
}

// takeInTurn leases a GPU or a seat on one, or a core for each thread, if it is this queue's turn and they are free.
// Otherwise the queue keeps its place until it asks again or calls passTurn.
func (p *pool) takeInTurn(d demand) (taken lease, ok bool, err error) {
	if p.turn == nil && time.Now().After(p.nextTurn) {
		var locks []byte
		for _, s := range p.slots {
			locks = append(locks, s.lock...)
		}
		p.turn, err = p.tryLock(fmt.Sprintf("turn-%08x", crc32.ChecksumIEEE(locks)), syscall.LOCK_EX)
	}
	if p.turn == nil {
		return lease{}, false, err
	}
	if taken, err = p.takeFree(d); err != nil || len(taken.locks) < p.needs(d) {
		taken.release()
		return lease{}, false, errors.Join(err, p.closeGPUsFor(d))
	}
	p.passTurn()
	return taken, true, nil
}

// passTurn stands back for long enough that a waiting queue gets in.
func (p *pool) passTurn() {
	p.reopenGPUs()
	if p.turn != nil {
		p.turn.Close()
		p.turn, p.nextTurn = nil, time.Now().Add(2*devicePoll)
	}
}

// takeFree leases as much as is free of what a run needs. With nothing free, the lease shares the first device.
func (p *pool) takeFree(d demand) (lease, error) {
	if p.seats > 0 && d.small {
		return p.takeSeat()
	}
	taken := lease{device: p.slots[0].device}
	for _, s := range p.slots {
		lock, err := p.tryLock(s.lock, syscall.LOCK_EX)
		if err != nil {
			return taken, err
		}
		if lock != nil {
			taken.device, taken.locks = s.device, append(taken.locks, lock)
		}
		if len(taken.locks) == p.needs(d) {
			break
		}
	}
	return taken, nil
}

func (p *pool) needs(d demand) int {
	if p.seats > 0 {
		return 1
	}
	if d.wide {
		return len(p.slots)
	}
	return min(max(d.threads, 1), len(p.slots))
}

// tryLock returns nil if another holds the lock. It makes the file apart from opening it, because Linux refuses
// O_CREAT on another user's file in a shared folder.
func (p *pool) tryLock(name string, how int) (*os.File, error) {
	path := filepath.Join(p.dir, name)
	if made, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o444); err == nil {
		_ = made.Chmod(0o444) // whatever the umask
		made.Close()
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, fmt.Errorf("a device lock cannot be opened; name another folder with ANUVAD_LOCKS: %w", err)
	}
	if err = syscall.Flock(int(file.Fd()), how|syscall.LOCK_NB); err == nil {
		return file, nil
	}
	file.Close()
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return nil, nil
	}
	return nil, fmt.Errorf("locking %s: %w", path, err)
}
