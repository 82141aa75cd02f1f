package paint

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi/kitty"
	"github.com/charmbracelet/x/ansi/sixel"
	"pgregory.net/rapid"

	"anuvad/tui/graphics"
	"anuvad/tui/screen"
)

// grainy is a gradient with noise, which costs about what a photo does.
func grainy(w, h int) *image.RGBA {
	pixels, random := image.NewRGBA(image.Rect(0, 0, w, h)), rand.New(rand.NewPCG(1, 1))
	for at := range w * h {
		pixels.SetRGBA(at%w, at/w, color.RGBA{R: uint8(at % w * 255 / w), G: uint8(at / w * 255 / h), B: uint8(random.IntN(60)), A: 0xff})
	}
	return pixels
}

// framed shows a photo on cells of 10x20 pixels, away from the corner.
func framed(pixels *image.RGBA, boxes ...image.Rectangle) *screen.Frame {
	photo := screen.Photo{Pixels: pixels, Crop: pixels.Rect}
	for i, box := range boxes {
		photo.Boxes = append(photo.Boxes, screen.Box{Rect: box, Style: dark.Series(i)})
	}
	c := screen.NewCanvas(pixels.Rect.Dx()/10+2, pixels.Rect.Dy()/20+1, screen.Look{Theme: dark})
	c.Sub(2, 1, c.W, c.H).Photo(photo)
	return c.Frame()
}

var placedSixel = regexp.MustCompile(`\x1b\[(\d+);(\d+)H\x1bP0;1q([^\x1b]*)`)

// display lays the sixel pictures in what was sent over a terminal's pixels.
func display(t *rapid.T, terminal *image.RGBA, sent []byte) {
	for _, match := range placedSixel.FindAllSubmatch(sent, -1) {
		row, _ := strconv.Atoi(string(match[1]))
		column, _ := strconv.Atoi(string(match[2]))
		// The decoder drops the sixels that follow a repeat, unless something that it ignores comes between.
		picture, err := new(sixel.Decoder).Decode(bytes.NewReader(regexp.MustCompile(`!\d+.`).ReplaceAll(match[3], []byte("$0 "))))
		if err != nil {
			t.Fatal(err)
		}
		draw.Draw(terminal, picture.Bounds().Add(image.Pt(10*(column-1), 20*(row-1))), picture, image.Point{}, draw.Over)
	}
}

func TestMovingBoxesLeavesWhatAFreshPaintWould(t *testing.T) {
	pixels, sixels := grainy(100, 80), graphics.Capabilities{Forced: graphics.Sixel}
	box := rapid.Custom(func(t *rapid.T) image.Rectangle {
		at := func(most int) int { return rapid.IntRange(-5, most+5).Draw(t, "at") }
		return image.Rect(at(100), at(80), at(100), at(80))
	})
	rapid.Check(t, func(t *rapid.T) {
		p, terminal, fresh := painter(sixels), image.NewRGBA(image.Rect(0, 0, 120, 100)), image.NewRGBA(image.Rect(0, 0, 120, 100))
		var boxes []image.Rectangle
		for range 3 {
			boxes = append(boxes[:rapid.IntRange(0, len(boxes)).Draw(t, "kept")], rapid.SliceOfN(box, 0, 2).Draw(t, "boxes")...)
			display(t, terminal, p.Paint(framed(pixels, boxes...)))
		}
		display(t, fresh, painter(sixels).Paint(framed(pixels, boxes...)))
		if fresh.RGBAAt(119, 99).A == 0 || !bytes.Equal(terminal.Pix, fresh.Pix) {
			t.Fatal("the terminal shows another picture")
		}
	})
}

func TestAMovedBoxResendsLittle(t *testing.T) {
	pixels, box := grainy(500, 380), image.Rect(100, 100, 300, 250)
	for _, protocol := range []graphics.Protocol{graphics.Sixel, graphics.Kitty, graphics.Blocks} {
		p := painter(graphics.Capabilities{Forced: protocol})
		whole := len(p.Paint(framed(pixels, box)))
		moved := len(p.Paint(framed(pixels, box.Add(image.Pt(10, 0)))))
		if again := len(p.Paint(framed(pixels, box.Add(image.Pt(10, 0))))); whole > 120_000 || moved == 0 || moved > whole/3 || again > 0 {
			t.Errorf("%s: %d bytes for the photo, %d for a move and %d for none", protocol, whole, moved, again)
		}
	}
}

func TestStripsNeverCrowdOutTheirPhoto(t *testing.T) {
	pixels := grainy(200, 160)
	moves := func(p *Painter, n int) (sent string) {
		for x := range n {
			sent += string(p.Paint(framed(pixels, image.Rect(20, 20, 90, 130).Add(image.Pt(x, 0)))))
		}
		return sent
	}
	tmux := painter(graphics.Capabilities{Forced: graphics.Sixel, Tmux: &graphics.TmuxClient{MaxPictures: 9}})
	if sent := moves(tmux, 5); strings.Count(sent, sixelStart) != 5 {
		t.Errorf("tmux got %d pictures for five frames", strings.Count(sent, sixelStart))
	}
	if sent := moves(painter(graphics.Capabilities{Forced: graphics.Kitty}), 100); strings.Count(sent, "c=20,r=8") < 2 {
		t.Error("the photo was never sent anew, though its strips used up all ids")
	}
}

// A kitty placeholder with no diacritics follows the cell on its left, and is lost once a strip has taken that cell.
func TestKittyCellsBesideAStripKeepTheirPlaces(t *testing.T) {
	pixels, box := grainy(200, 160), image.Rect(40, 40, 90, 130)
	p, terminal := painter(graphics.Capabilities{Forced: graphics.Kitty}), emulator(22, 9)
	_, _ = terminal.Write(p.Paint(framed(pixels, box)))
	_, _ = terminal.Write(p.Paint(framed(pixels, box.Add(image.Pt(10, 0)))))
	whole, besideStrips := terminal.CellAt(2, 1).Style.Fg, 0
	for row := range 8 {
		for column := 1; column < 20; column++ {
			left, cell := terminal.CellAt(column+1, row+1), terminal.CellAt(column+2, row+1)
			if cell.Style.Fg != whole || left.Style.Fg == whole {
				continue
			}
			besideStrips++
			if want := string([]rune{kitty.Placeholder, kitty.Diacritic(row), kitty.Diacritic(column)}); cell.Content != want {
				t.Errorf("row %d, column %d is %+q, want %+q", row, column, cell.Content, want)
			}
		}
	}
	if besideStrips == 0 {
		t.Error("no strip was laid over the photo")
	}
}

func TestPhotoInHalfBlocks(t *testing.T) {
	red, blue := color.RGBA{R: 0xff, A: 0xff}, color.RGBA{B: 0xff, A: 0xff}
	pixels := image.NewRGBA(image.Rect(0, 0, 10, 20))
	draw.Draw(pixels, pixels.Rect, image.NewUniform(blue), image.Point{}, draw.Src)
	draw.Draw(pixels, image.Rect(0, 0, 10, 10), image.NewUniform(red), image.Point{}, draw.Src)
	terminal := emulator(3, 2)
	_, _ = terminal.Write(painter(graphics.Capabilities{}).Paint(framed(pixels)))
	if cell := terminal.CellAt(2, 1); cell.Content != "▀" || graphics.Opaque(cell.Style.Fg) != red || graphics.Opaque(cell.Style.Bg) != blue {
		t.Errorf("got %+v", cell)
	}
}
