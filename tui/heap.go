package tui

import (
	"context"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// keepHeapTight sets, after each collection, how far the heap may grow before the next. By Go's default a large test
// set would double in memory, and by a low fixed share a small heap would be collected at every frame.
func keepHeapTight(ctx context.Context) {
	const headroom, leastPercent, mostPercent, defaultPercent = 20 << 20, 10, 400, 100
	if ctx.Err() != nil {
		debug.SetGCPercent(defaultPercent)
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(min(max(100*headroom/(live[0].Value.Uint64()+1), leastPercent), mostPercent)))
	runtime.AddCleanup(new(*byte), keepHeapTight, ctx) // it runs when that garbage is collected
}
