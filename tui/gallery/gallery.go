// Package gallery reads the photos that a screen shows, in the background, and keeps the latest.
package gallery

import (
	"errors"
	"fmt"
	"image"
	"maps"
	"slices"

	"github.com/disintegration/imaging"

	"anuvad/experiments/photo"
	"anuvad/tui/screen"
)

const (
	longestSide = 1024     // no terminal is sent more
	mostBytes   = 24 << 20 // of photos that are out of sight
	mostReading = 2        // at once
)

// Gallery holds photos by path. Drawing asks it for what is in sight, so nothing is queued for rows that were passed.
type Gallery struct {
	host    *screen.Host
	photos  map[string]*entry
	reading int

	frame   *screen.Frame // that last asked
	drawing int           // counts those frames
}

type entry struct {
	picture *Picture // nil until it is read
	err     error
	wanted  int // by which drawing, last
}

// New makes an empty gallery.
func New(host *screen.Host) *Gallery { return &Gallery{host: host, photos: map[string]*entry{}} }

// Want returns a region's photo for drawing on a canvas, or why there is none. Both are nil until it has been read.
func (g *Gallery) Want(c *screen.Canvas, region photo.Region) (*Picture, error) {
	if region.Path == "" {
		return nil, fmt.Errorf("photo %s was not found", region.Image)
	}
	if c.Frame() != g.frame {
		g.frame, g.drawing = c.Frame(), g.drawing+1
	}
	e := g.photos[region.Path]
	if e == nil {
		if g.reading == mostReading { // one of those brings another drawing, which asks again
			return nil, nil
		}
		e = g.read(region.Path)
	}
	e.wanted = g.drawing
	return e.picture, e.err
}

// Held returns the photo at a path if it has been read, or else nil.
func (g *Gallery) Held(path string) *Picture {
	if e := g.photos[path]; e != nil {
		return e.picture
	}
	return nil
}

// Forget has the photo at a path read anew.
func (g *Gallery) Forget(path string) { delete(g.photos, path) }

// ForgetFailures has the photos that could not be read tried again.
func (g *Gallery) ForgetFailures() {
	maps.DeleteFunc(g.photos, func(_ string, e *entry) bool { return e.err != nil })
}

func (g *Gallery) read(path string) *entry {
	e := &entry{}
	g.photos[path] = e
	g.reading++
	screen.Load(g.host, func() (*Picture, error) { return open(path) }, func(picture *Picture, err error) {
		e.picture, e.err = picture, err
		g.reading--
		g.makeRoom()
	})
	return e
}

func open(path string) (picture *Picture, err error) {
	defer func() {
		if recover() != nil { // or the gallery would wait for it for ever
			err = errors.New(path + " is broken: fetch it again")
		}
	}()
	pixels, err := photo.Open(path)
	if err != nil {
		return nil, err
	}
	picture = &Picture{Bounds: pixels.Rect, pixels: pixels}
	if max(pixels.Rect.Dx(), pixels.Rect.Dy()) > longestSide {
		size := screen.Fit(pixels.Rect.Size(), image.Pt(longestSide, longestSide))
		picture.pixels = (*image.RGBA)(imaging.Resize(pixels, size.X, size.Y, imaging.Box)) // the same, since it is opaque
	}
	return picture, nil
}

// makeRoom drops the photos that have been out of sight longest.
func (g *Gallery) makeRoom() {
	size := 0
	for _, path := range slices.SortedFunc(maps.Keys(g.photos), func(a, b string) int { return g.photos[b].wanted - g.photos[a].wanted }) {
		if e := g.photos[path]; e.picture != nil && e.wanted < g.drawing {
			if size += len(e.picture.pixels.Pix); size > mostBytes {
				delete(g.photos, path)
			}
		}
	}
}
