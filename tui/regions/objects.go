package regions

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"time"

	"anuvad/experiments/hub"
	"anuvad/experiments/messages"
	"anuvad/experiments/photo"
	"anuvad/tui/screen"
)

// detectAfter is how long a photo and its box must stay before detecting is worth a second or two of a core.
const detectAfter = 500 * time.Millisecond

// spotter is what objects need of client.Client.
type spotter interface {
	Detect(context.Context, messages.Detect) ([]messages.Detection, error)
	Close() error
}

// objects are what a detector finds. It has an engine of its own, so that no caption waits behind it.
type objects struct {
	engine   spotter
	find     func(ctx context.Context, name string, options hub.Options) (messages.Detect, error)
	detector *detector
	view     pause[photo.Region]

	outlined bool
	chosen   int // the object that the box was put on, from 1
}

// detector is one choice of model, with all that it has found.
type detector struct {
	name     string
	request  *messages.Detect // nil until the model has been found
	found    map[string]messages.Detection
	busy     bool
	fetched  bool  // a download was asked for, so its failure is news
	failure  error // nothing more is tried until the user says
	download screen.Download
}

// detect asks for the objects in the photo on show, once the user has stayed on it and no caption is awaited.
func (m *Model) detect(path string) {
	o, d := &m.objects, m.objects.detector
	_, known := d.found[path]
	view := photo.Region{Path: path, Box: m.moved}
	switch stayed := o.view.follow(m.host, detectAfter, view) == view; {
	case known || d.busy || d.failure != nil:
	case d.request == nil:
		m.findDetector(hub.Options{Offline: true})
	case stayed && !m.captions.busy:
		request := *d.request
		d.busy, request.Photos = true, []string{path}
		screen.Load(m.host, func() ([]messages.Detection, error) {
			ctx, cancel := context.WithTimeout(m.ctx, patience)
			defer cancel()
			return o.engine.Detect(ctx, request)
		}, func(found []messages.Detection, err error) {
			if d.busy, d.failure = false, err; err == nil {
				d.found[path] = found[0]
			}
		})
	}
}

func (m *Model) findDetector(options hub.Options) {
	find, d := m.objects.find, m.objects.detector
	d.busy, d.failure = true, nil
	screen.Load(m.host, func() (messages.Detect, error) { return find(m.ctx, d.name, options) }, func(request messages.Detect, err error) {
		d.download.Say("")
		if d.busy, d.failure = false, err; err == nil {
			d.request, d.found = &request, map[string]messages.Detection{}
		}
	})
}

// fetchDetector is the only way to a download. After any other failure it tries again.
func (m *Model) fetchDetector() {
	d := m.objects.detector
	if d.request != nil {
		d.failure = nil
		return
	}
	d.fetched = true
	d.download.Say("Downloading " + d.name + "…")
	m.findDetector(d.download.Options())
}

func (d *detector) absent() bool { return !d.fetched && errors.Is(d.failure, hub.ErrNotCached) }

func (m *Model) askForDetector() {
	m.host.AskPath("Detector (name, folder or checkpoint)", m.objects.detector.name, func(name string) {
		m.objects.detector, m.objects.chosen = &detector{name: name}, 0
	})
}

// objectsOnShow are those that have been found in the photo on show, best first.
func (m *Model) objectsOnShow() []messages.Object {
	region, _ := m.region()
	return m.objects.detector.found[region.Path].Objects
}

// frameObject puts the box on an object, counted from 1 and round the list.
func (m *Model) frameObject(number int) {
	if found := m.objectsOnShow(); len(found) > 0 {
		i := (number - 1 + len(found)) % len(found)
		m.setBox(boxOf(found[i]))
		m.objects.chosen = i + 1
	}
}

func boxOf(object messages.Object) image.Rectangle {
	x, y, w, h := object.Box[0], object.Box[1], object.Box[2], object.Box[3]
	return image.Rect(int(x), int(y), int(math.Ceil(x+w)), int(math.Ceil(y+h)))
}

// drawObjects lists the objects down as many columns as they need, or says why there are none.
func (m *Model) drawObjects(c *screen.Canvas, path string) {
	d, theme := m.objects.detector, c.Theme
	c.Rule(0, "Objects")
	c = c.Sub(1, 1, c.W-1, c.H-1)
	found, known := d.found[path]
	switch progress := d.download.String(); {
	case found.Error != "":
		c.Paragraph(0, theme.Bad, found.Error)
	case known && len(found.Objects) == 0:
		c.Paragraph(0, theme.Muted, "The detector found none.")
	case known:
	case progress != "":
		c.Paragraph(0, theme.Accent, progress)
	case d.absent():
		c.Paragraph(0, theme.Muted, "Press D to download the detector, "+d.name+".")
	case d.failure != nil:
		c.Paragraph(0, theme.Bad, "D tries again: "+d.failure.Error())
	default:
		c.Text(0, 0, theme.Muted, "Looking…")
	}
	const widestColumn = 24
	columns := max((len(found.Objects)+c.H-1)/max(c.H, 1), 1)
	rows, width := (len(found.Objects)+columns-1)/columns, min(c.W/columns, widestColumn)
	for i, object := range found.Objects {
		item := c.Sub(i/rows*width, i%rows, width-1, 1)
		if i+1 == m.objects.chosen {
			item = item.Fill(theme.Selected)
		}
		class := screen.Span{Text: object.Class}
		if m.objects.outlined {
			class.Style = theme.Series(i)
		}
		item.Spans(0, 0, screen.Span{Text: fmt.Sprintf("%3.0f%% ", 100*object.Score), Style: theme.Muted}, class)
		item.OnClick(func(int, int) { m.frameObject(i + 1) })
	}
}
