// Package regions is the screen for photos: a region with its box, what each model says of it, and the objects in it.
//
// Drawing asks for whatever is in sight and not yet known: the photo, captions, objects. Each has at most a request or
// two under way and no queue, so a held key leaves no backlog.
package regions

import (
	"context"
	"image"
	"path/filepath"

	"anuvad/experiments/client"
	"anuvad/experiments/photo"
	"anuvad/experiments/run"
	"anuvad/tui/gallery"
	"anuvad/tui/lineup"
	"anuvad/tui/passage"
	"anuvad/tui/screen"
)

// mode is what the arrows move.
type mode int

const (
	stepping mode = iota // through the rows
	framing              // the box
	scanning             // over the contact sheet
)

// Model is the Regions screen.
type Model struct {
	host    *screen.Host
	lineup  *lineup.Lineup
	gallery *gallery.Gallery
	ctx     context.Context
	cancel  context.CancelFunc

	mode  mode
	rows  rows
	own   string          // the path of a picture that shows in place of the rows
	moved image.Rectangle // the user's box; empty while the row's own stands
	crop  pause[photo.Region]
	sheet image.Point     // its columns and rows, as last drawn
	drawn passage.Passage // the texts, as last drawn

	typedTags *string // nil while the row's own stand

	captions captions
	objects  objects
}

// New makes the screen. Each of its two engines starts when there is first something to ask it.
func New(host *screen.Host) *Model {
	m := &Model{host: host, gallery: gallery.New(host)}
	m.ctx, m.cancel = context.WithCancel(context.Background())
	m.lineup = lineup.New(host, m.follow)
	m.lineup.Shuns = func(s run.Status) bool { return s.WritesTags }
	m.rows.list.OnMove = m.putBack
	m.captions = captions{engine: client.New(""), latest: map[string]caption{}}
	m.objects = objects{engine: client.New(""), find: client.FindDetector, detector: &detector{name: client.DefaultDetector}}
	return m
}

// Close ends the engines, and any download.
func (m *Model) Close() {
	m.cancel()
	_, _ = m.captions.engine.Close(), m.objects.engine.Close() // they are only ever killed
}

// Update follows the runs. On coming to the front, it has whatever failed tried again.
func (m *Model) Update(event screen.Event) {
	switch event := event.(type) {
	case screen.OpenRegions:
		m.showOwn("")
		m.rows.query.Search = ""
		m.rows.close(place{event.Split, event.Direction, event.Line})
		m.lineup.Set(event.Runs)
	case screen.Shown:
		m.gallery.ForgetFailures()
		m.captions.forgetFailures()
		if m.rows.failure != nil {
			m.rows.close(m.rows.here())
		}
	case screen.Tick:
		m.captions.waited++
	}
	m.lineup.Update(event, func(s run.Status) bool { return s.Captions && s.Best != nil })
}

// row is the place in the corpus of what is on show, unless that is the user's own picture.
func (m *Model) row() (int, bool) {
	i, ok := m.rows.current()
	return i, ok && m.own == ""
}

// region is what is on show, with the box that it came with.
func (m *Model) region() (photo.Region, bool) {
	if m.own != "" {
		region := photo.Region{Image: filepath.Base(m.own), Path: m.own}
		if picture := m.gallery.Held(m.own); picture != nil {
			region.Box = picture.Bounds
		}
		return region, true
	}
	if i, ok := m.rows.current(); ok {
		return m.rows.selection.Region(i), true
	}
	return photo.Region{}, false
}

func (m *Model) askForPicture() {
	folder := ""
	if m.own != "" {
		folder, _ = filepath.Split(m.own)
	}
	m.host.AskPath("Picture (JPEG or PNG)", folder, func(typed string) {
		path, err := filepath.Abs(typed) // the engine may work in another folder
		if m.host.Fail(err); err == nil {
			m.gallery.Forget(path)
			delete(m.objects.detector.found, path)
			clear(m.captions.latest)
			m.showOwn(path)
		}
	})
}

// showOwn shows the picture at a path, or with "" the rows again.
func (m *Model) showOwn(path string) {
	m.own, m.mode = path, stepping
	m.putBack()
}
