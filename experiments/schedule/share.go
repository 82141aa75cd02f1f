package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"syscall"

	"anuvad/experiments/recipe"
)

const seatsVariable = "ANUVAD_RUNS_PER_GPU"

// demand is what a run needs of a pool.
type demand struct {
	threads int
	small   bool // it may share a GPU
	wide    bool // it takes every core, since two side by side might not fit in memory
}

func demandOf(s recipe.Settings) demand {
	const smallBytes, piecesPerPair = 1.5e9, 64
	memory := s.Memory(s.Vocabulary.Size, cmp.Or(s.Train.PartPieces, piecesPerPair*s.Train.BatchSentences))
	return demand{s.Train.Threads, !s.Model.Wide() && !s.Model.Captions() && memory < smallBytes, s.Model.Wide()}
}

// seatsPerGPU leaves each run a core, which it needs to keep the GPU fed.
func seatsPerGPU(gpus int) (int, error) {
	const usual, most = 4, 64
	asked := os.Getenv(seatsVariable)
	if asked == "" {
		return min(usual, max(1, runtime.GOMAXPROCS(0)/max(gpus, 1))), nil
	}
	seats, err := strconv.Atoi(asked)
	if err != nil || seats < 1 || seats > most {
		return 0, fmt.Errorf("%s is %q, and must be a number from 1 to %d", seatsVariable, asked, most)
	}
	return seats, nil
}

// takeSeat leases one on the GPU that has the most free.
func (p *pool) takeSeat() (lease, error) {
	p.reopenGPUs()
	best, mostFree := lease{device: p.slots[0].device}, 0
	for _, gpu := range p.slots {
		seat, free, err := p.seatOn(gpu)
		if free > mostFree {
			best, seat, mostFree = seat, best, free
		}
		if seat.release(); err != nil {
			return best, err
		}
	}
	return best, nil
}

// seatOn leases a seat if it can, and counts those that were free. Small runs hold the GPU's own lock together, which
// keeps out a large one.
func (p *pool) seatOn(gpu slot) (seat lease, free int, err error) {
	door, err := p.tryLock(gpu.door(), syscall.LOCK_SH)
	if door == nil {
		return lease{}, 0, err
	}
	defer door.Close()
	whole, err := p.tryLock(gpu.lock, syscall.LOCK_SH)
	if whole == nil {
		return lease{}, 0, err
	}
	seat = lease{gpu.device, []*os.File{whole}}
	for i := range p.seats {
		lock, err := p.tryLock(fmt.Sprintf("%s-seat-%d", gpu.lock, i), syscall.LOCK_EX)
		switch {
		case err != nil:
			return seat, 0, err
		case lock == nil:
			continue
		case free == 0:
			seat.locks = append(seat.locks, lock)
		default:
			lock.Close()
		}
		free++
	}
	return seat, free, nil
}

func (s slot) door() string { return s.lock + "-door" }

// closeGPUsFor lets them drain for a large run, which small ones that overlap could otherwise keep out for ever.
func (p *pool) closeGPUsFor(d demand) (err error) {
	if p.seats == 0 || d.small {
		return nil
	}
	for _, gpu := range p.slots {
		door, failure := p.tryLock(gpu.door(), syscall.LOCK_EX) // nil too where this queue has closed it already
		if err = errors.Join(err, failure); door != nil {
			p.closed.locks = append(p.closed.locks, door)
		}
	}
	return err
}

func (p *pool) reopenGPUs() {
	p.closed.release()
	p.closed = lease{}
}
