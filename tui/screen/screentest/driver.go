// Package screentest drives one screen in a test, with no terminal. Background work is done at once, in order.
package screentest

import (
	"image"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"anuvad/themes"
	"anuvad/tui/screen"
)

// Driver stands in for the workbench.
type Driver struct {
	Host   *screen.Host
	Screen screen.Screen
	W, H   int // 80x22 at first: what an 80x24 terminal leaves
	Look   screen.Look

	Opened []screen.Event // what the screen asked to open
	Copied string

	t       testing.TB
	delayed []screen.Request
}

// New drives a screen that was made with host. Send it an Open request or Shown to begin.
func New(t testing.TB, host *screen.Host, s screen.Screen) *Driver {
	return &Driver{Host: host, Screen: s, W: 80, H: 22, Look: screen.Look{Theme: themes.BuiltIn("dark")}, t: t}
}

// Send gives the screen events.
func (d *Driver) Send(events ...screen.Event) {
	for _, event := range events {
		d.Screen.Update(event)
		d.settle()
	}
}

// Press presses keys by name.
func (d *Driver) Press(keys ...string) {
	for _, key := range keys {
		text := ""
		if key == "space" {
			text = " "
		} else if utf8.RuneCountInString(key) == 1 {
			text = key
		}
		d.Frame()
		d.Host.Status = screen.Status{}
		d.Host.Press(d.Screen, key, text)
		d.settle()
	}
}

// Type pastes text into the input in focus.
func (d *Driver) Type(text string) {
	d.Host.Paste(d.Screen, text)
	d.settle()
}

// Click clicks a cell.
func (d *Driver) Click(x, y int) {
	d.Frame().Click(x, y)
	d.settle()
}

// Drag presses the mouse on one cell and moves it to another.
func (d *Driver) Drag(from, to image.Point) {
	d.Frame().Click(from.X, from.Y)(to.X, to.Y)
	d.settle()
}

// Gaze draws the screen until it asks for nothing more, as one with photos does, and returns the photos on it.
func (d *Driver) Gaze() (photos []*screen.Patch) {
	frame := d.Frame()
	for d.settle() {
		frame = d.Frame()
	}
	for _, cell := range frame.Cells {
		if cell.Patch != nil && cell.Patch.Photo != nil && !slices.Contains(photos, cell.Patch) {
			photos = append(photos, cell.Patch)
		}
	}
	return photos
}

// Wait lets every delay that is pending pass.
func (d *Driver) Wait() {
	delayed := d.delayed
	d.delayed = nil
	for _, request := range delayed {
		d.Host.Go(request.Work)
	}
	d.settle()
}

func (d *Driver) settle() (asked bool) {
	for requests := d.Host.TakeRequests(); len(requests) > 0; requests = d.Host.TakeRequests() {
		asked = true
		for _, request := range requests {
			switch {
			case request.Delay > 0:
				d.delayed = append(d.delayed, request)
			case request.Work != nil:
				if apply := request.Work(); apply != nil {
					apply()
				}
			case request.Open != nil:
				d.Opened = append(d.Opened, request.Open)
			case request.Copy != "":
				d.Copied = request.Copy
			}
		}
	}
	return asked
}

// Frame draws the screen, and its dialog if one is open.
func (d *Driver) Frame() *screen.Frame {
	c := screen.NewCanvas(d.W, d.H, d.Look)
	d.Screen.Draw(c)
	if d.Host.Dialog != nil {
		d.Host.Dialog.Draw(c)
	}
	return c.Frame()
}

// Text is what the screen says, with the status message as a last line.
func (d *Driver) Text() string { return Text(d.Frame()) + d.Host.Status.Text }

// Expect fails the test unless the screen says all of these.
func (d *Driver) Expect(texts ...string) {
	d.t.Helper()
	d.check(texts, true, "does not say")
}

// Reject fails the test if the screen says any of these.
func (d *Driver) Reject(texts ...string) {
	d.t.Helper()
	d.check(texts, false, "says")
}

func (d *Driver) check(texts []string, wanted bool, complaint string) {
	d.t.Helper()
	shown := d.Text()
	for _, text := range texts {
		if strings.Contains(shown, text) != wanted {
			d.t.Fatalf("the screen %s %q:\n%s", complaint, text, shown)
		}
	}
}

// Text is a frame without its styles: a line for each row, with no spaces at the end. Photos are shaded.
func Text(frame *screen.Frame) string {
	var all strings.Builder
	for y := range frame.H {
		var row strings.Builder
		for x, cell := range frame.Row(y) {
			switch patch := cell.Patch; {
			case patch == nil:
				row.WriteString(cell.Text)
			case patch.Photo != nil:
				row.WriteString("░")
			case patch.Rect.Min.X == x && patch.Rect.Min.Y == y:
				for _, span := range patch.Spans {
					row.WriteString(span.Text)
				}
			}
		}
		all.WriteString(strings.TrimRight(row.String(), " ") + "\n")
	}
	return all.String()
}
