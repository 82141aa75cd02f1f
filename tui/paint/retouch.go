package paint

import (
	"hash/maphash"
	"image"
	"slices"

	"anuvad/tui/graphics"
	"anuvad/tui/screen"
)

// shownPicture is what the terminal has of a picture that is placed.
type shownPicture struct {
	boxes  []screen.Box
	pieces []pictureKey // what it is made of: the whole, then the strips that were laid over it as its boxes moved
}

// mostPieces keeps the strips over a photo well within the pictures that a terminal is asked to hold.
const mostPieces = graphics.KittyIDs / 2

// canKeep reports whether a picture is on the terminal already, or can be brought up to date with a few strips.
func (p *Painter) canKeep(pic picture) bool {
	shown, placed := p.placed[pic.placement]
	if !placed || slices.Equal(shown.boxes, pic.boxes()) {
		return placed
	}
	// tmux counts each strip among the few pictures that it keeps, and would drop the photo for them.
	return !p.sixelInTmux() && len(shown.pieces) < mostPieces
}

// retouch sends the cells in which a placed photo's boxes have changed.
func (p *Painter) retouch(pic picture, shown shownPicture) shownPicture {
	for _, cells := range p.changedCells(pic.patches[0], shown.boxes, pic.boxes()) {
		key := pic.pieceKey(cells)
		p.send(key, cells.Add(pic.rect.Min), pic.patches[0].Base, func() *image.Paletted { return p.renderPhoto(pic, cells) })
		shown.pieces = append(shown.pieces, key)
	}
	shown.boxes = pic.boxes()
	return shown
}

// changedCells covers the outlines of the boxes that have come, gone or changed places in the pile, in few rectangles.
func (p *Painter) changedCells(patch *screen.Patch, before, after []screen.Box) (changed []image.Rectangle) {
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		before, after = before[1:], after[1:]
	}
	whole := image.Rectangle{Max: patch.Rect.Size()}
	area := func(r image.Rectangle) int { return r.Dx() * r.Dy() }
	for _, box := range slices.Concat(before, after) {
		for _, side := range sides(p.outline(patch, box)) {
			if side.Empty() {
				continue
			}
			cells := screen.Project(side, p.inPixels(whole), whole)
			near := slices.IndexFunc(changed, func(other image.Rectangle) bool { return area(other.Union(cells)) <= area(other)+area(cells) })
			if near < 0 {
				changed = append(changed, cells)
			} else {
				changed[near] = changed[near].Union(cells)
			}
		}
	}
	total := 0
	for _, cells := range changed {
		total += area(cells)
	}
	if total >= area(whole) {
		return []image.Rectangle{whole}
	}
	return changed
}

func (pic picture) boxes() []screen.Box {
	if photo := pic.patches[0].Photo; photo != nil {
		return photo.Boxes
	}
	return nil
}

// pieceKey is the key of some of a picture's cells, with its boxes as they are now.
func (pic picture) pieceKey(cells image.Rectangle) pictureKey {
	var hash maphash.Hash
	hash.SetSeed(seed)
	maphash.WriteComparable(&hash, pic.key.hash)
	maphash.WriteComparable(&hash, cells)
	for _, box := range pic.boxes() {
		maphash.WriteComparable(&hash, box)
	}
	return pictureKey{hash.Sum64(), pic.key.photo}
}
