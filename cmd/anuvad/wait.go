package main

import (
	"fmt"
	"sync"
	"time"

	"github.com/spf13/cobra"
)

// tick is also how long work may take unannounced.
const tick = 500 * time.Millisecond

// A wait tells a terminal what the program is doing and for how long, when the work cannot count its own progress.
type wait struct {
	line  statusLine
	mu    sync.Mutex
	doing string
	// end takes the line away. Call it before printing anything else.
	end func()
}

func startWait(cmd *cobra.Command, doing string) *wait {
	w := &wait{line: statusLine{cmd: cmd}, doing: doing}
	began, ticker, over := time.Now(), time.NewTicker(tick), make(chan struct{})
	go func() {
		for {
			select {
			case <-over:
				return
			case <-ticker.C:
				w.mu.Lock()
				w.line.show(fmt.Sprintf("%s… %v", w.doing, time.Since(began).Truncate(time.Second)))
				w.mu.Unlock()
			}
		}
	}()
	w.end = sync.OnceFunc(func() {
		over <- struct{}{}
		w.line.show("")
	})
	return w
}

func (w *wait) now(doing string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.doing = doing
}

// while does work under a wait.
func while[T any](cmd *cobra.Command, doing string, work func() (T, error)) (T, error) {
	defer startWait(cmd, doing).end()
	return work()
}
