package tensor

import (
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Wide returns the backend for training a large model on the CPU. Its threads share each operation of one scope, so they
// need one gradient between them and a batch of one sentence uses them all. No packed copy of the weights is kept.
func (b Backend) Wide() Backend {
	if b.Device == CPU && b.GPU == nil {
		b.Threads, b.Team = 1, b.cores()
	}
	return b
}

func (b Backend) cores() int { return max(b.Threads, b.Team) }

// libtorchThreads is 1 where the products are ours: libtorch's idle threads spin, and would take their cores.
func (b Backend) libtorchThreads() int {
	if b.Fused() {
		return 1
	}
	return max(b.Team, 1)
}

// Spread calls work for 0 to count-1, on at most Threads goroutines at once, and returns the first error.
func (b Backend) Spread(count int, work func(i int) error) error {
	if count == 1 {
		return work(0)
	}
	var group errgroup.Group
	group.SetLimit(b.Threads)
	for i := range count {
		group.Go(func() error { return work(i) })
	}
	return group.Wait()
}

// share calls work for 0 to count-1, on the given number of threads.
func share(threads, count int, work func(i int)) {
	if threads <= 1 {
		for i := range count {
			work(i)
		}
		return
	}
	var next atomic.Int64
	take := func() {
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			work(i)
		}
	}
	var group sync.WaitGroup
	for range min(threads, count) - 1 {
		group.Go(take)
	}
	take()
	group.Wait()
}
