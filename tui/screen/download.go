package screen

import (
	"fmt"
	"sync/atomic"

	"anuvad/experiments/hub"
)

// Download holds how far a download in the background has come, for a screen to draw at its next tick.
type Download struct{ text atomic.Pointer[string] }

// Options reports to the Download.
func (d *Download) Options() hub.Options {
	return hub.Options{Progress: func(file string, done, all int64) {
		d.Say(fmt.Sprintf("Downloading %s: %d of %d MB", file, done/1e6, all/1e6))
	}}
}

// Say replaces the text; "" says that nothing is being downloaded.
func (d *Download) Say(text string) { d.text.Store(&text) }

func (d *Download) String() string {
	if text := d.text.Load(); text != nil {
		return *text
	}
	return ""
}
