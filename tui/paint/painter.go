// Package paint turns frames into what a terminal is sent: the cells that changed, and the pictures.
//
// Bubble Tea's renderer cannot do this. It drops pictures, and it scrolls, erases and moves by its own count of
// cells, which for Indic text is not the terminal's. Here the cursor is placed afresh after any text of doubtful
// width, and nothing is ever written to a cell that has not changed, so a picture stays until it is replaced.
package paint

import (
	"bytes"
	"image"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"anuvad/experiments/indic"
	"anuvad/themes"
	"anuvad/tui/graphics"
	"anuvad/tui/screen"
	"anuvad/tui/typeset"
)

// Settings is all that painting depends on besides the frame.
type Settings struct {
	Terminal graphics.Capabilities
	Profile  colorprofile.Profile
	Theme    *themes.Theme
	Setter   *typeset.Setter // needed only for typeset text
}

// Painter remembers what the terminal shows.
type Painter struct {
	Settings

	shown    *screen.Frame
	placed   map[placement]shownPicture
	styles   map[themes.Style]string
	pictures pictureCache
	photos   []reducedPhoto // the longest unused first
	kitty    kittyStore

	out    bytes.Buffer
	cursor image.Point
	pen    string
}

// placement is a picture at a place.
type placement struct {
	key  pictureKey
	rect image.Rectangle
}

var unknown = image.Pt(-1, -1)

// Reset takes new settings, and makes the next Paint clear the terminal and paint everything.
func (p *Painter) Reset(settings Settings) {
	p.Settings, p.shown, p.placed = settings, nil, nil
	p.styles, p.pictures, p.photos = map[themes.Style]string{}, pictureCache{}, nil
	p.kitty.forget()
}

// Paint returns what to send so that the terminal shows frame, which is nothing if it already does. The bytes last
// until the next call. It takes the frame over, and may change it.
func (p *Painter) Paint(frame *screen.Frame) []byte {
	p.out.Reset()
	p.out.WriteString(ansi.SetModeSynchronizedOutput)
	empty := p.out.Len()
	p.cursor, p.pen = unknown, ""
	if p.shown == nil || p.shown.W != frame.W || p.shown.H != frame.H {
		p.clear(frame.W, frame.H)
	}

	pictures := p.arrange(frame)
	states := p.cellStates(frame, pictures)
	for y := range frame.H {
		p.paintRow(frame.Row(y), p.shown.Row(y), states[y*frame.W:], y)
	}
	for _, pic := range pictures {
		p.kitty.keep(pic.pieceKey(pic.whole()))
		for _, piece := range p.placed[pic.placement].pieces {
			p.kitty.keep(piece)
		}
	}
	placed := make(map[placement]shownPicture, len(pictures))
	for _, pic := range pictures {
		if p.canKeep(pic) {
			placed[pic.placement] = p.retouch(pic, p.placed[pic.placement])
		} else {
			placed[pic.placement] = p.sendWhole(pic, frame)
		}
	}
	p.shown, p.placed = frame, placed

	if p.out.Len() == empty {
		return nil
	}
	p.out.WriteString(ansi.ResetStyle + ansi.ResetModeSynchronizedOutput)
	return p.out.Bytes()
}

func (p *Painter) clear(w, h int) {
	p.out.WriteString(ansi.ResetStyle + ansi.EraseEntireScreen)
	p.shown, p.placed = screen.NewCanvas(w, h, screen.Look{Theme: p.Theme}).Frame(), nil
	if p.background(p.Theme.Text).A != 0 { // not every terminal erases in the current colour
		clear(p.shown.Cells)
	}
}

type cellState uint8

const (
	ordinary            cellState = iota // written if it has changed
	underChangedPicture                  // written in any case, which wipes out the picture that was there
	underKeptPicture                     // never written
)

func (p *Painter) cellStates(frame *screen.Frame, pictures []picture) []cellState {
	states := make([]cellState, len(frame.Cells))
	mark := func(rect image.Rectangle, state cellState) {
		eachCell(frame, rect, func(_ *screen.Cell, at image.Point) { states[(rect.Min.Y+at.Y)*frame.W+rect.Min.X+at.X] = state })
	}
	for old := range p.placed {
		mark(old.rect, underChangedPicture)
	}
	for _, pic := range pictures {
		if p.canKeep(pic) {
			mark(pic.rect, underKeptPicture)
		}
	}
	return states
}

func (p *Painter) paintRow(row, shown []screen.Cell, states []cellState, y int) {
	// A terminal may have given Indic text more cells or fewer than we did, so such a row is painted to its end.
	doubtful := false
	for x := 0; x < len(row); x++ {
		if states[x] == underKeptPicture || states[x] == ordinary && !doubtful && sameCell(row[x], shown[x]) {
			continue
		}
		cell := row[x]
		doubtful = doubtful || cell.Patch != nil || shown[x].Patch != nil
		if cell.Text == "" {
			continue
		}
		p.moveTo(x, y)
		if cell.Patch != nil {
			x = p.paintText(cell.Patch) - 1
			continue
		}
		p.setPen(cell.Style)
		p.out.WriteString(cell.Text)
		if p.cursor.X++; x == len(row)-1 || !surelyOneCell(cell.Text) {
			p.cursor = unknown
		}
	}
}

// paintText writes Indic terminal text over blanks, and returns the column after it.
func (p *Painter) paintText(patch *screen.Patch) int {
	p.setPen(patch.Base)
	p.out.Write(bytes.Repeat([]byte{' '}, patch.Rect.Dx()))
	p.out.WriteString(ansi.CursorPosition(patch.Rect.Min.X+1, patch.Rect.Min.Y+1))
	room := patch.Rect.Dx()
	for _, span := range patch.Spans {
		if p.Terminal.Tmux != nil {
			// tmux gives no cell to the letter after a joiner, and then misplaces the rest of the row. Unify first
			// makes single letters of the chillus that are spelt with one.
			span.Text = strings.ReplaceAll(indic.Unify(span.Text), "\u200d", "")
		}
		text := ansi.TruncateWc(span.Text, room, "")
		p.setPen(span.Style)
		p.out.WriteString(text)
		if room -= ansi.StringWidthWc(text); text != span.Text {
			break
		}
	}
	p.cursor = unknown
	return patch.Rect.Max.X
}

func sameCell(a, b screen.Cell) bool {
	if a.Patch == nil || b.Patch == nil {
		return a == b
	}
	return a.Patch.Rect == b.Patch.Rect && a.Patch.Base == b.Patch.Base && slices.Equal(a.Patch.Spans, b.Patch.Spans)
}

// surelyOneCell is true of Latin letters, box drawing and braille.
func surelyOneCell(text string) bool {
	r, size := utf8.DecodeRuneInString(text)
	return size == len(text) && (r < 0x300 || 0x2500 <= r && r < 0x25a0 || 0x2800 <= r && r < 0x2900)
}

func (p *Painter) moveTo(x, y int) {
	switch {
	case p.cursor == image.Pt(x, y):
	case p.cursor.Y == y && p.cursor.X < x:
		p.out.WriteString(ansi.CursorForward(x - p.cursor.X))
	default:
		p.out.WriteString(ansi.CursorPosition(x+1, y+1))
	}
	p.cursor = image.Pt(x, y)
}
