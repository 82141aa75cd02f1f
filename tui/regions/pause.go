package regions

import (
	"time"

	"anuvad/tui/screen"
)

// pause follows a value that may be changing quickly, for work that is too dear to do at every change.
type pause[T comparable] struct{ latest, rested T }

// follow is told the value as it is now, and returns the last one that stayed for the delay.
func (p *pause[T]) follow(host *screen.Host, delay time.Duration, now T) T {
	if now != p.latest {
		p.latest = now
		host.After(delay, func() {
			if p.latest == now {
				p.rested = now
			}
		})
	}
	return p.rested
}
