package graphics

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi/kitty"
	"github.com/charmbracelet/x/ansi/sixel"
	"pgregory.net/rapid"
)

func hearing(answers string) Capabilities {
	var (
		c       Capabilities
		decoder uv.EventDecoder
	)
	c.Observe(Window{Cells: uv.Size{Width: 80, Height: 24}})
	for answers != "" {
		n, event := decoder.Decode([]byte(answers))
		c.Observe(event)
		answers = answers[n:]
	}
	return c
}

func TestProtocolFollowsTheAnswers(t *testing.T) {
	const (
		withSixel, without = "\x1b[?63;1;4;22c", "\x1b[?62;22c"
		cell, window       = "\x1b[6;17;8t", "\x1b[4;408;640t"
		kittyOK            = "\x1b_Gi=31;OK\x1b\\"
	)
	for name, test := range map[string]struct {
		answers, tmux string
		want          Protocol
	}{
		"silence":                     {"", "", Blocks},
		"sixel":                       {cell + withSixel, "", Sixel},
		"sixel by the window's size":  {window + withSixel, "", Sixel},
		"sixel with no size":          {withSixel, "", Blocks},
		"a VT132 is not sixel":        {cell + "\x1b[?4;6c", "", Blocks},
		"kitty":                       {cell + kittyOK + without, "", Kitty},
		"both":                        {cell + kittyOK + withSixel, "", Sixel},
		"tmux and its terminal":       {withSixel, "256,sixel|xterm XTerm(379)|8|17|41 1|off|3.6a", Sixel},
		"tmux claims it alone":        {cell + withSixel, "256,RGB|xterm-256color |8|17|41 1|off|3.6a", Blocks},
		"tmux built without it":       {without, "256,sixel|xterm XTerm(379)|8|17|41 1|off|3.4", Blocks},
		"tmux in Ghostty":             {withSixel, "256|xterm-256color ghostty 1.1|8|17|41 1|off|3.5a", Kitty},
		"tmux that does not answer":   {cell + withSixel, "\n", Blocks},
		"an absurd cell is not taken": {"\x1b[6;90000;90000t" + withSixel, "", Blocks},
	} {
		c := hearing(test.answers)
		if test.tmux != "" {
			c.Tmux = parseClient(test.tmux)
		}
		if size, _ := c.Cell(); c.Protocol() != test.want || test.want != Blocks && size != image.Pt(8, 17) {
			t.Errorf("%s: got %s", name, c.Pictures())
		}
	}
}

func TestColoursAndLimitsAreHeard(t *testing.T) {
	c := hearing("\x1b]11;rgb:ffff/f0f0/e0e0\x1b\\\x1b[?1;0;16S\x1b[?2;0;1000;800S\x1b[?62c")
	size, colours := c.SixelLimits()
	if c.Dark() || c.Background != (color.RGBA{0xff, 0xf0, 0xe0, 0xff}) || size != image.Pt(1000, 800) || colours != 16 || !c.Answered {
		t.Errorf("got %+v", c)
	}
}

func noise(w, h int, seed uint64) *image.Paletted {
	random := rand.New(rand.NewPCG(seed, 0))
	picture := image.NewPaletted(image.Rect(0, 0, w, h), nil)
	for i := range uint8(6) { // multiples of 51 are whole percentages
		picture.Palette = append(picture.Palette, color.RGBA{51 * i, 255 - 51*i, 51 * (i % 2), 0xff})
	}
	for i := range picture.Pix {
		if picture.Pix[i] = uint8(random.IntN(6)); i > 0 && random.IntN(4) > 0 {
			picture.Pix[i] = picture.Pix[i-1]
		}
	}
	return picture
}

func samePixels(a, b image.Image) bool {
	same := a.Bounds() == b.Bounds()
	for i := range a.Bounds().Dx() * a.Bounds().Dy() {
		x, y := i%a.Bounds().Dx(), i/a.Bounds().Dx()
		same = same && Opaque(a.At(x, y)) == Opaque(b.At(x, y))
	}
	return same
}

func TestSixelDecodesToTheSamePicture(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		picture := noise(rapid.IntRange(1, 60).Draw(t, "w"), rapid.IntRange(1, 25).Draw(t, "h"), rapid.Uint64().Draw(t, "seed"))
		_, payload, _ := bytes.Cut(bytes.TrimSuffix(EncodeSixel(picture), []byte("\x1b\\")), []byte("q"))
		// This decoder drops the sixels that follow a repeat, unless something that it ignores comes between.
		payload = regexp.MustCompile(`!\d+.`).ReplaceAll(payload, []byte("$0 "))
		decoded, err := new(sixel.Decoder).Decode(bytes.NewReader(payload))
		if err != nil || !samePixels(picture, decoded) {
			t.Fatalf("%q decodes to another picture: %v", payload, err)
		}
	})
}

func TestSixelDefinesOnlyTheColoursInUseAndLeavesNoGap(t *testing.T) {
	picture := noise(2, 1, 1)
	picture.Pix[0], picture.Pix[1] = 2, 5
	if defined := regexp.MustCompile(`#\d+;2`).FindAllString(string(EncodeSixel(picture)), -1); strings.Join(defined, "") != "#0;2#1;2" {
		t.Errorf("it defines %q", defined)
	}
}

func TestKittyChunksJoinToTheSamePicture(t *testing.T) {
	picture := noise(400, 200, 1)
	plain := string(EncodeKitty(picture, 7, image.Pt(40, 10), false))
	chunks := strings.Split(strings.TrimSuffix(plain, "\x1b\\"), "\x1b\\")
	var joined string
	for i, chunk := range chunks {
		options, payload, _ := strings.Cut(strings.TrimPrefix(chunk, "\x1b_G"), ";")
		if len(payload) > kitty.MaxChunkSize || strings.HasSuffix(options, "m=0") != (i == len(chunks)-1) ||
			strings.Contains(options, "a=T,U=1,f=100,i=7") != (i == 0) {
			t.Errorf("chunk %d of %d has %q and %d bytes", i, len(chunks), options, len(payload))
		}
		joined += payload
	}
	decoded, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(joined)))
	if len(chunks) < 2 || err != nil || !samePixels(picture, decoded) {
		t.Errorf("%d chunks decode to another picture: %v", len(chunks), err)
	}
	if wrapped := string(EncodeKitty(picture, 7, image.Pt(40, 10), true)); strings.Count(wrapped, "\x1bPtmux;\x1b\x1b_G") != len(chunks) {
		t.Error("not every chunk passes through tmux")
	}
}
