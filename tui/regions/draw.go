package regions

import (
	"cmp"
	"fmt"
	"image"
	"time"

	"anuvad/experiments/photo"
	"anuvad/tui/gallery"
	"anuvad/tui/screen"
)

const (
	// mostPhotoRows bounds what a step sends, and is about a Visual Genome photo's own size.
	mostPhotoRows = 24
	// cropAfter is how long a moved box must stay before its crop, which costs more than the box, is sent.
	cropAfter = 150 * time.Millisecond
	// slowTicks is how long the engine may take before the screen says so.
	slowTicks = 2
)

// Draw draws the photo above its texts, or the contact sheet.
func (m *Model) Draw(c *screen.Canvas) {
	region, shown := m.region()
	if !shown {
		m.drawNothing(c)
		return
	}
	c = m.drawHeading(c)
	if m.mode == scanning {
		m.drawSheet(c)
		return
	}
	if m.own == "" {
		c.OnWheel(m.rows.list.Move)
	}
	c = c.Sub(1, 0, c.W-2, c.H)
	// The photo's room follows from the terminal and the models alone, so that it stays put from row to row.
	rows := max(c.H-m.textRows(c)-1, c.H/2)
	if c.MostPictures > 0 {
		rows = min(rows, mostPhotoRows)
	}
	picture, err := m.gallery.Want(c, region)
	var toCaption *photo.Region
	switch room := c.Sub(0, 0, c.W, rows); {
	case err != nil:
		m.mode = stepping // there is no box to hold, and the arrows must lead away
		m.drawMissing(room, region, err)
	case picture != nil:
		toCaption = m.drawPhoto(room, picture, region)
	}
	m.drawTexts(c.Below(rows+1), toCaption)
	if picture != nil {
		m.detect(region.Path)
		m.readAhead(c)
	}
}

// readAhead has the photos on either side read, so that a step shows its photo in its first frame.
func (m *Model) readAhead(c *screen.Canvas) {
	if r := &m.rows; m.own == "" {
		near := r.selection.Sentences
		for _, i := range near[max(r.list.Cursor-1, 0):min(r.list.Cursor+2, len(near))] {
			_, _ = m.gallery.Want(c, r.selection.Region(i)) // a fault is told on its own row
		}
	}
}

// drawNothing says why there is no row to show, and what to do.
func (m *Model) drawNothing(c *screen.Canvas) {
	const ways = "Press r to choose other runs, or f to open any picture."
	switch r := &m.rows; {
	case m.lineup.DrawEmpty(c, "A run on Visual Genome or the scenes shows its photos here. Press f to open any picture."):
	case r.failure != nil:
		c.Notice("No regions to show", r.failure.Error(), "", ways, "To train a captioner: anuvad train caption --data DIR")
	case r.selection == nil:
		c.Notice("Reading the outputs…")
	case r.query.Search != "":
		m.drawHeading(c).Notice("No row matches", "Press esc to go back.")
	default:
		m.drawHeading(c).Notice("No row of this split has a photo", wherePhotosGo, "", "Press a to see the rows anyway, or p for another split.", ways)
	}
}

const wherePhotosGo = "Photos go by image id, as ID.jpg, in the recipe's data.images or else in a folder called images beside the data."

// drawHeading says what is on show, and returns the canvas below.
func (m *Model) drawHeading(c *screen.Canvas) *screen.Canvas {
	if m.own != "" {
		c.Rule(0, m.own)
		return c.Below(1)
	}
	selection := m.rows.selection
	title := " " + selection.Title() + " "
	c.Sub(0, 0, c.W-c.Width(title), 1).Rule(0, m.rows.describe())
	c.Right(0, c.Theme.Heading, title)
	for y, notice := range selection.Notices {
		c.Text(2, y+1, c.Theme.Warning, notice)
	}
	return c.Below(1 + len(selection.Notices))
}

func (m *Model) drawMissing(c *screen.Canvas, region photo.Region, err error) {
	if region.Path == "" {
		c.Notice("Photo "+region.Image+" was not found", wherePhotosGo)
	} else {
		c.Notice("This photo cannot be shown", err.Error())
	}
}

// drawPhoto draws the photo, and beside it the crop and the objects. It returns the region to caption, if it is sound.
func (m *Model) drawPhoto(c *screen.Canvas, picture *gallery.Picture, given photo.Region) *photo.Region {
	region := given
	var boxErr error
	if region.Box, boxErr = photo.Clamp(cmp.Or(m.moved, region.Box), picture.Bounds); m.mode == framing {
		region.Box, _, _ = m.box()
		boxErr = nil
	}
	var boxes []screen.Box
	if m.objects.outlined {
		for i, object := range m.objectsOnShow() {
			boxes = append(boxes, screen.Box{Rect: boxOf(object), Style: c.Theme.Series(i), Thin: true})
		}
	}
	if boxErr == nil {
		boxes = append(boxes, screen.Box{Rect: region.Box, Style: c.Theme.Box})
	}
	cell := c.CellSize()
	width := min(c.H*cell.Y*7/5/cell.X, c.W*3/5)
	covered := picture.Draw(c.Sub(0, 0, width, c.H), picture.Bounds, boxes...)
	covered.OnDrag(func(x, y int) func(x, y int) { return m.grab(image.Rect(0, 0, covered.W, covered.H), image.Pt(x, y)) })

	side := c.Sub(width+2, 0, c.W, c.H)
	cropRows := (side.H - 1) / 2
	m.drawObjects(side.Below(cropRows+1), region.Path)
	room := side.Sub(0, 1, width/2, cropRows)
	if boxErr != nil {
		side.Paragraph(0, c.Theme.Bad, fmt.Sprintf("Photo %s: %v. Press b or drag to make one.", region.Image, boxErr))
		return nil
	}
	m.drawFacts(side, given, region.Box, picture.Bounds)
	crop := m.crop.follow(m.host, cropAfter, region)
	if m.moved.Empty() || crop.Path != region.Path {
		crop = region
	}
	picture.Draw(room, cmp.Or(crop.Box.Intersect(picture.Bounds), region.Box))
	return &region
}

func (m *Model) drawFacts(c *screen.Canvas, given photo.Region, box, bounds image.Rectangle) {
	facts := []screen.Span{{Text: photo.FormatBox(box)}}
	if m.mode == framing {
		facts[0].Style = c.Theme.Cursor
	}
	switch {
	case !m.moved.Empty():
		facts = append(facts, screen.Span{Text: " moved", Style: c.Theme.Accent})
	case box != given.Box:
		facts = append(facts, screen.Span{Text: " clamped", Style: c.Theme.Warning})
	}
	where := fmt.Sprintf(" in %dx%d", bounds.Dx(), bounds.Dy())
	if i, ok := m.row(); ok {
		where = fmt.Sprintf(" · #%d · photo %s", i+1, given.Image)
	}
	c.Spans(0, 0, append(facts, screen.Span{Text: where, Style: c.Theme.Muted})...)
}
