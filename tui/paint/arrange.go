package paint

import (
	"hash/maphash"
	"image"
	"slices"
	"weak"

	"anuvad/tui/graphics"
	"anuvad/tui/screen"
)

// picture is one or more patches that are sent as one image.
type picture struct {
	placement
	patches []*screen.Patch
}

// whole is all of a picture's cells, counted from its top left.
func (pic picture) whole() image.Rectangle { return image.Rectangle{Max: pic.rect.Size()} }

// pictureKey is the same for pictures that look the same, but for their boxes. It does not keep a photo in memory.
type pictureKey struct {
	hash  uint64
	photo weak.Pointer[image.RGBA]
}

var seed = maphash.MakeSeed()

// arrange lifts the pictures out of a frame, leaving blank cells, so that the only patches left are terminal text.
func (p *Painter) arrange(frame *screen.Frame) []picture {
	var pictures []picture
	for _, patch := range pictorial(frame) {
		host := -1
		if p.sixelInTmux() && patch.Typeset {
			host = slices.IndexFunc(pictures, func(above picture) bool { return canJoin(above, patch, pictures, frame) })
		}
		switch {
		case host >= 0:
			pictures[host].rect = pictures[host].rect.Union(patch.Rect)
			pictures[host].patches = append(pictures[host].patches, patch)
		case len(pictures) < p.Terminal.MostPictures():
			pictures = append(pictures, picture{placement{rect: patch.Rect}, []*screen.Patch{patch}})
		case patch.Photo != nil:
			p.drawInBlocks(patch, frame)
		default:
			demote(patch, frame)
		}
	}
	for i, pic := range pictures {
		for _, patch := range pic.patches {
			eachCell(frame, patch.Rect, func(cell *screen.Cell, _ image.Point) { cell.Patch = nil })
		}
		pictures[i].key = keyOf(pic, frame)
	}
	return pictures
}

// pictorial lists the patches that want a picture. Text comes first, since a photo loses less by going without.
func pictorial(frame *screen.Frame) []*screen.Patch {
	var lines, photos []*screen.Patch
	for at, cell := range frame.Cells {
		switch patch := cell.Patch; {
		case patch == nil || patch.Rect.Min != image.Pt(at%frame.W, at/frame.W):
		case patch.Typeset:
			lines = append(lines, patch)
		case patch.Photo != nil:
			photos = append(photos, patch)
		}
	}
	return append(lines, photos...)
}

func (p *Painter) sixelInTmux() bool {
	return p.Terminal.Tmux != nil && p.Terminal.Protocol() == graphics.Sixel
}

// canJoin reports whether a patch can share a picture with those above it: the rectangle round them all must hide
// nothing else. tmux keeps few pictures, and a screen may have dozens of lines.
func canJoin(above picture, patch *screen.Patch, all []picture, frame *screen.Frame) bool {
	const maxRows = 12 // keeps the sequence well under the megabyte that tmux takes
	union := above.rect.Union(patch.Rect)
	if above.patches[0].Photo != nil || union.Dy() > maxRows {
		return false
	}
	free := !slices.ContainsFunc(all, func(other picture) bool { return other.rect != above.rect && other.rect.Overlaps(union) })
	eachCell(frame, union, func(cell *screen.Cell, _ image.Point) {
		free = free && cell.Text == " " && (cell.Patch == nil || cell.Patch == patch || slices.Contains(above.patches, cell.Patch))
	})
	return free
}

// demote leaves as terminal text a line for which there is no picture to spare.
func demote(patch *screen.Patch, frame *screen.Frame) {
	rest := patch.Rect
	rest.Min.Y++
	eachCell(frame, rest, func(cell *screen.Cell, _ image.Point) { cell.Patch = nil })
	patch.Typeset, patch.Rect.Max.Y = false, rest.Min.Y
}

func keyOf(pic picture, frame *screen.Frame) pictureKey {
	var hash maphash.Hash
	hash.SetSeed(seed)
	maphash.WriteComparable(&hash, pic.rect.Size())
	for _, patch := range pic.patches {
		maphash.WriteComparable(&hash, patch.Rect.Sub(pic.rect.Min))
		maphash.WriteComparable(&hash, patch.Base)
		for _, span := range patch.Spans {
			maphash.WriteComparable(&hash, span)
		}
	}
	if len(pic.patches) > 1 {
		eachCell(frame, pic.rect, func(cell *screen.Cell, _ image.Point) { maphash.WriteComparable(&hash, cell.Style) })
	}
	if photo := pic.patches[0].Photo; photo != nil {
		maphash.WriteComparable(&hash, photo.Crop)
		return pictureKey{hash.Sum64(), weak.Make(photo.Pixels)}
	}
	return pictureKey{hash: hash.Sum64()}
}

// eachCell visits a rectangle's cells, with their places inside it.
func eachCell(frame *screen.Frame, rect image.Rectangle, visit func(cell *screen.Cell, at image.Point)) {
	for y := rect.Min.Y; y < rect.Max.Y; y++ {
		for x := rect.Min.X; x < rect.Max.X; x++ {
			visit(&frame.Cells[y*frame.W+x], image.Pt(x, y).Sub(rect.Min))
		}
	}
}
