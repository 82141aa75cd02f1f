package screen

import (
	"fmt"
	"time"
)

// Host is a screen's way to everything outside itself. Its methods return at once, and are for the screens' goroutine
// only. The workbench, or screentest, carries out what they ask.
type Host struct {
	RunsDir string // absolute
	// Runs lists every run under RunsDir. It is polled slowly and replaced whole: read it, keep it, never change it.
	Runs []Run
	// RunsLoaded is false until the first listing is in.
	RunsLoaded bool
	// Current holds the run folders that the user last chose or pointed at. A screen that is shown with nothing to
	// show starts from these. Any screen may set it.
	Current []string

	Status Status
	Dialog *Dialog

	requests []Request
}

// Status is the footer's message. It lasts until the next key.
type Status struct {
	Text   string
	Failed bool
}

// Request is something that a screen asked for; one of its fields is set.
type Request struct {
	Work    func() (apply func())
	Delay   time.Duration // before Work
	Open    Event
	Copy    string
	Refresh bool
}

// TakeRequests hands over what was asked since the last call.
func (h *Host) TakeRequests() []Request {
	taken := h.requests
	h.requests = nil
	return taken
}

func (h *Host) request(r Request) { h.requests = append(h.requests, r) }

// Go runs work in the background, where it must not touch the screen's fields, and then the function that it returns
// (if not nil) on the screens' goroutine, whether or not the screen still shows.
func (h *Host) Go(work func() (apply func())) { h.request(Request{Work: work}) }

// Load is Go for work that gives a value or fails.
func Load[T any](h *Host, work func() (T, error), done func(T, error)) {
	h.Go(func() func() {
		value, err := work()
		return func() { done(value, err) }
	})
}

// After calls do on the screens' goroutine once the delay has passed.
func (h *Host) After(delay time.Duration, do func()) {
	h.request(Request{Delay: delay, Work: func() func() { return do }})
}

// Open goes to the screen that takes this request, such as an OpenCurves.
func (h *Host) Open(request Event) { h.request(Request{Open: request}) }

// RefreshRuns lists the runs again now, after a screen has started, stopped or deleted one.
func (h *Host) RefreshRuns() { h.request(Request{Refresh: true}) }

// Copy puts text on the user's clipboard through OSC 52, and says so.
func (h *Host) Copy(text string) {
	h.request(Request{Copy: text})
	h.Say("Copied")
}

// Say puts a message in the footer.
func (h *Host) Say(format string, arguments ...any) {
	h.Status = Status{Text: fmt.Sprintf(format, arguments...)}
}

// Fail puts an error in the footer, over several rows if it is long. A nil error does nothing.
func (h *Host) Fail(err error) {
	if err != nil {
		h.Status = Status{Text: err.Error(), Failed: true}
	}
}
