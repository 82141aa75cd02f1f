// Package graphics finds out what a terminal can do, and encodes pictures for it.
package graphics

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// Protocol is a way to send a picture.
type Protocol string

// The protocols. Any terminal with colours shows half blocks, but they are too coarse for text.
const (
	Sixel  Protocol = "sixel"
	Kitty  Protocol = "kitty"
	Blocks Protocol = "blocks"
)

// Capabilities is what a terminal has said about itself. The zero value is one that has said nothing.
type Capabilities struct {
	Answered   bool        // it has answered the last of the Queries
	Name       string      // with its version
	Foreground color.RGBA  // zero if unknown
	Background color.RGBA  // zero if unknown
	Tmux       *TmuxClient // nil outside tmux
	Forced     Protocol    // by the user

	sixel, kitty  bool
	cell, divided image.Point // in pixels
	grid          image.Point // in cells
	sixelLimit    image.Point
	sixelColours  int
}

const (
	kittyQueryID = 31
	kittyQuery   = "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\"
	// SizeQueries asks for the cell's size, which changes with the font, and the largest sixel picture.
	SizeQueries = "\x1b[16t\x1b[14t\x1b[?2;1;0S"
)

// Queries is what to send to a terminal in raw mode. Every terminal answers the last, so nothing need be waited out.
func Queries() string {
	queries := ansi.RequestForegroundColor + ansi.RequestBackgroundColor + ansi.RequestNameVersion + SizeQueries + "\x1b[?1;1;0S"
	if !InTmux() { // tmux would take it for the pane's title
		queries += kittyQuery
	}
	return queries + ansi.RequestPrimaryDeviceAttributes
}

// Observe takes in an event from the terminal, and ignores those that are not answers.
func (c *Capabilities) Observe(event uv.Event) {
	switch event := event.(type) {
	case uv.PrimaryDeviceAttributesEvent:
		c.Answered, c.sixel = true, len(event) > 1 && slices.Contains(event[1:], 4)
	case uv.KittyGraphicsEvent:
		c.kitty = c.kitty || event.Options.ID == kittyQueryID && string(event.Payload) == "OK"
	case uv.TerminalVersionEvent:
		c.Name = event.Name
	case uv.ForegroundColorEvent:
		c.Foreground = Opaque(event.Color)
	case uv.BackgroundColorEvent:
		c.Background = Opaque(event.Color)
	case uv.CellSizeEvent:
		c.cell = image.Pt(event.Width, event.Height)
	case uv.PixelSizeEvent:
		c.divide(uv.Size(event))
	case Window:
		c.grid = image.Pt(event.Cells.Width, event.Cells.Height)
		c.divide(event.Pixels)
	case uv.UnknownCsiEvent:
		c.observeLimit(string(event))
	}
}

// divide works out the cell's size from the window's, for terminals that tell only that.
func (c *Capabilities) divide(window uv.Size) {
	if window.Width > 0 && c.grid.X > 0 && c.grid.Y > 0 {
		c.divided = image.Pt(window.Width/c.grid.X, window.Height/c.grid.Y)
	}
}

// observeLimit reads an XTSMGRAPHICS answer: the item, 0 for success, and its values.
func (c *Capabilities) observeLimit(answer string) {
	var numbers []int
	for field := range strings.SplitSeq(strings.TrimSuffix(strings.TrimPrefix(answer, "\x1b[?"), "S"), ";") {
		number, err := strconv.Atoi(field)
		if err != nil {
			return
		}
		numbers = append(numbers, number)
	}
	switch {
	case len(numbers) == 3 && numbers[0] == 1 && numbers[1] == 0:
		c.sixelColours = numbers[2]
	case len(numbers) == 4 && numbers[0] == 2 && numbers[1] == 0:
		c.sixelLimit = image.Pt(numbers[2], numbers[3])
	}
}

// Opaque converts a colour; nil gives zero.
func Opaque(c color.Color) color.RGBA {
	if c == nil {
		return color.RGBA{}
	}
	r, g, b, _ := c.RGBA()
	return color.RGBA{R: uint8(r >> 8), G: uint8(g >> 8), B: uint8(b >> 8), A: 0xff}
}

// Protocol is the best way to send this terminal a picture. Sixel comes first because terminals that have both
// mostly lack the kitty protocol's placeholders.
func (c Capabilities) Protocol() Protocol {
	sixel, kitty := c.sixel, c.kitty
	if c.Tmux != nil {
		sixel, kitty = sixel && c.Tmux.Sixel, c.Tmux.Kitty
	}
	_, measured := c.Cell()
	switch {
	case c.Forced != "":
		return c.Forced
	case sixel && measured:
		return Sixel
	case kitty:
		return Kitty
	}
	return Blocks
}

// Cell is the size of a cell in pixels, or a common size if the terminal has not told it.
func (c Capabilities) Cell() (size image.Point, measured bool) {
	switch {
	case c.Tmux != nil:
		size = c.Tmux.Cell
	case c.cell.X > 0:
		size = c.cell
	default:
		size = c.divided
	}
	if !size.In(image.Rect(3, 6, 200, 400)) {
		return image.Pt(10, 20), false
	}
	return size, true
}

// SixelLimits gives the largest sixel picture and the most colours in one.
func (c Capabilities) SixelLimits() (size image.Point, colours int) {
	size, colours = c.sixelLimit, min(c.sixelColours, 255)
	if size.X <= 0 || size.Y <= 0 {
		size = image.Pt(10_000, 10_000)
	}
	if colours < 2 {
		colours = 255
	}
	return size, colours
}

// MostPictures is how many pictures can show at once, besides those in half blocks.
func (c Capabilities) MostPictures() int {
	switch protocol := c.Protocol(); {
	case protocol == Blocks:
		return 0
	case protocol == Kitty:
		return KittyIDs
	case c.Tmux != nil:
		return c.Tmux.MaxPictures
	}
	return math.MaxInt
}

// Dark reports whether the background is dark, as it is taken to be when unknown.
func (c Capabilities) Dark() bool {
	return color.GrayModel.Convert(c.Background).(color.Gray).Y < 0x80
}

// Pictures says in words how pictures are sent, or why they cannot be.
func (c Capabilities) Pictures() string {
	cell, measured := c.Cell()
	switch protocol := c.Protocol(); {
	case protocol != Blocks:
		return fmt.Sprintf("%s, %dx%d pixels to a cell", protocol, cell.X, cell.Y)
	case c.Forced != "":
		return "half blocks, as asked"
	case c.Tmux != nil && c.Tmux.Sixel && !c.sixel:
		return "half blocks only: the terminal has sixel, but this tmux was built without it (3.4 and later can have it)"
	case c.sixel && !measured && (c.Tmux == nil || c.Tmux.Sixel):
		return "half blocks only: the terminal has sixel but does not tell its cell size; --graphics sixel tries anyway"
	}
	return "half blocks only: the terminal has neither sixel nor the kitty protocol"
}
