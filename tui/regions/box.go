package regions

import (
	"cmp"
	"image"

	"anuvad/experiments/photo"
	"anuvad/tui/gallery"
	"anuvad/tui/screen"
)

// stepsAcross is how many presses take a box along a photo's longer side.
const stepsAcross = 50

// box is the box on show, within its photo's bounds. If the row's own is bad, it starts as the whole photo.
func (m *Model) box() (box, bounds image.Rectangle, ok bool) {
	region, _ := m.region()
	picture := m.gallery.Held(region.Path)
	if picture == nil {
		return box, bounds, false
	}
	return cmp.Or(m.moved.Intersect(picture.Bounds), region.Box.Intersect(picture.Bounds), picture.Bounds), picture.Bounds, true
}

func (m *Model) putBack() { m.moved, m.objects.chosen, m.typedTags = image.Rectangle{}, 0, nil }

// setBox makes a box the user's, or says why it cannot be.
func (m *Model) setBox(box image.Rectangle) {
	if _, bounds, ok := m.box(); ok {
		inside, err := photo.Clamp(box, bounds)
		if m.host.Fail(err); err == nil {
			m.moved, m.objects.chosen = inside, 0
		}
	}
}

// nudge returns the key's action that moves the box's top left and bottom right corners by that many steps. A box that
// meets the photo's edge slides along it, and none gets narrower than a step.
func (m *Model) nudge(topLeft, bottomRight image.Point) func() {
	return func() {
		box, bounds, ok := m.box()
		if !ok {
			return
		}
		step := max(max(bounds.Dx(), bounds.Dy())/stepsAcross, 1)
		next := image.Rectangle{Min: box.Min.Add(topLeft.Mul(step)), Max: box.Max.Add(bottomRight.Mul(step))}
		if next.Dx() < min(step, box.Dx()) {
			next.Min.X, next.Max.X = box.Min.X, box.Max.X
		}
		if next.Dy() < min(step, box.Dy()) {
			next.Min.Y, next.Max.Y = box.Min.Y, box.Max.Y
		}
		m.setBox(gallery.Within(next, bounds))
	}
}

func (m *Model) askForBox() {
	if box, _, ok := m.box(); ok {
		m.host.Ask("Box (x,y,width,height)", photo.FormatBox(box), func(text string) {
			typed, err := photo.ParseBox(text)
			if m.host.Fail(err); err == nil {
				m.setBox(typed)
			}
		})
	}
}

// grab takes hold of the box at a cell of the photo: by a side or a corner to resize it, or inside to move it.
// Anywhere else, or in a box that has nowhere to move, a drag draws a new one.
func (m *Model) grab(cells image.Rectangle, start image.Point) (drag func(x, y int)) {
	box, bounds, ok := m.box()
	if !ok {
		return nil
	}
	held, _ := m.region()
	covered := screen.Project(box, bounds, cells)
	inside := start.In(covered) && box != bounds
	// A box of a cell or two is all sides, and must still be movable.
	wide, tall := covered.Dx() > 2, covered.Dy() > 2
	left, right := wide && start.X == covered.Min.X, wide && start.X == covered.Max.X-1
	top, bottom := tall && start.Y == covered.Min.Y, tall && start.Y == covered.Max.Y-1
	under := func(cell image.Point) image.Rectangle {
		return screen.Project(image.Rectangle{Min: cell, Max: cell.Add(image.Pt(1, 1))}, cells, bounds)
	}
	return func(x, y int) {
		if now, _ := m.region(); now != held { // a key has stepped on meanwhile
			return
		}
		from, to := under(start), under(image.Pt(x, y))
		shift := to.Min.Sub(from.Min)
		var next image.Rectangle
		switch {
		case !inside:
			next = from.Union(to)
		case left || right || top || bottom:
			next = image.Rect(box.Min.X+when(left, shift.X), box.Min.Y+when(top, shift.Y), box.Max.X+when(right, shift.X), box.Max.Y+when(bottom, shift.Y))
		default:
			next = gallery.Within(box.Add(shift), bounds)
		}
		if next.Overlaps(bounds) {
			m.setBox(next)
		}
	}
}

func when(so bool, n int) int {
	if so {
		return n
	}
	return 0
}
