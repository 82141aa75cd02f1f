package paint

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"charm.land/cvt"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"anuvad/themes"
	"anuvad/tui/graphics"
	"anuvad/tui/screen"
	"anuvad/tui/screen/screentest"
	"anuvad/tui/typeset"
)

var dark = themes.BuiltIn("dark")

func painter(terminal graphics.Capabilities) *Painter {
	p := &Painter{}
	p.Reset(Settings{Terminal: terminal, Profile: colorprofile.TrueColor, Theme: dark})
	return p
}

func emulator(w, h int) *cvt.Emulator {
	e := cvt.NewEmulator(w, h)
	_, _ = e.WriteString(ansi.ResetModeAutoWrap)
	return e
}

// The emulator counts clusters where the canvas counts code points, so it disagrees with us as real terminals do.
func TestChangesLeaveWhatAFreshPaintWould(t *testing.T) {
	texts := rapid.SampledFrom([]string{"bus", "a red bus", "界界", "kr̥ṣṇa", "⣿⣀─", "किसी स्थिति", "രണ്ട് പുരുഷ 42"})
	styles := rapid.SampledFrom([]themes.Style{{}, dark.Best, dark.Cursor})
	terminal, fresh := emulator(24, 3), emulator(24, 3)
	rapid.Check(t, func(t *rapid.T) {
		p := painter(graphics.Capabilities{})
		for range 5 {
			c := screen.NewCanvas(24, 3, screen.Look{Theme: dark})
			for range rapid.IntRange(0, 5).Draw(t, "texts") {
				c.Text(rapid.IntRange(0, 23).Draw(t, "x"), rapid.IntRange(0, 2).Draw(t, "y"), styles.Draw(t, "style"), texts.Draw(t, "text"))
			}
			_, _ = terminal.Write(p.Paint(c.Frame()))
			_, _ = fresh.Write(painter(graphics.Capabilities{}).Paint(c.Frame()))
			if terminal.Render() != fresh.Render() {
				t.Fatalf("the terminal shows\n%q\nwant\n%q", terminal.Render(), fresh.Render())
			}
			if got, want := strings.Fields(terminal.String()), strings.Fields(screentest.Text(c.Frame())); strings.Join(got, "") != strings.Join(want, "") {
				t.Fatalf("the terminal says %q, want %q", got, want)
			}
		}
	})
}

func TestTextAfterIndicTextKeepsItsColumn(t *testing.T) {
	c, terminal := screen.NewCanvas(40, 1, screen.Look{Theme: dark}), emulator(40, 1)
	c.Text(0, 0, dark.Text, "क्षत्रिय स्थिति")
	c.Text(30, 0, dark.Text, "9")
	_, _ = terminal.Write(painter(graphics.Capabilities{}).Paint(c.Frame()))
	if terminal.CellAt(30, 0).Content != "9" {
		t.Errorf("got %q", terminal.String())
	}
}

// page is a counter above a typeset line for each number.
func page(t *testing.T, p *Painter, counter string, numbers ...int) *screen.Frame {
	if p.Setter == nil {
		fonts, err := typeset.LoadFonts()
		if err != nil {
			t.Skip(err)
		}
		p.Setter = typeset.New(fonts)
	}
	c := screen.NewCanvas(30, 60, screen.Look{Theme: dark, Reading: screen.Typeset, Advance: p.Advance})
	c.Text(0, 0, dark.Text, counter)
	for y, number := range numbers {
		c.Sentence(y+1, screen.Sentence{Label: screen.Plain(dark.Muted, "hi"), Spans: screen.Plain(dark.Text, fmt.Sprint("बस ", number))})
	}
	return c.Frame()
}

const sixelStart, kittyStart = "\x1bP0;1q", "\x1b_Ga=T"

func TestPicturesAreSentOnlyWhenNeeded(t *testing.T) {
	for _, test := range []struct {
		protocol graphics.Protocol
		start    string
		scrolled int
	}{{graphics.Sixel, sixelStart, 3}, {graphics.Kitty, kittyStart, 1}} {
		p := painter(graphics.Capabilities{Forced: test.protocol})
		for i, step := range []struct {
			counter string
			numbers []int
			want    int
		}{{"1", []int{1, 2, 3}, 3}, {"2", []int{1, 2, 3}, 0}, {"2", []int{1, 9, 3}, 1}, {"2", []int{9, 3, 4}, test.scrolled}} {
			if got := bytes.Count(p.Paint(page(t, p, step.counter, step.numbers...)), []byte(test.start)); got != step.want {
				t.Errorf("%s, frame %d: %d pictures, want %d", test.protocol, i, got, step.want)
			}
		}
		if again := p.Paint(page(t, p, "2", 9, 3, 4)); len(again) > 0 {
			t.Errorf("%s: the same frame sent %q", test.protocol, again)
		}
	}
}

func TestAPictureThatGoesIsWrittenOver(t *testing.T) {
	p, terminal := painter(graphics.Capabilities{Forced: graphics.Kitty}), emulator(30, 60)
	_, _ = terminal.Write(p.Paint(page(t, p, "", 100, 200)))
	before := strings.Count(terminal.String(), "\U0010EEEE")
	_, _ = terminal.Write(p.Paint(page(t, p, "")))
	if after := strings.TrimSpace(terminal.String()); before < 8 || after != "" || strings.Count(p.Farewell(), "a=d") != 2 {
		t.Errorf("%d placeholders left %q, and then %q", before, after, p.Farewell())
	}
}

func TestTmuxGetsFewPicturesAndNoLineIsLost(t *testing.T) {
	numbers := make([]int, 50)
	for limit, wantText := range map[int]int{9: 0, 2: 26} {
		p := painter(graphics.Capabilities{Forced: graphics.Sixel, Tmux: &graphics.TmuxClient{MaxPictures: limit}})
		sent := string(p.Paint(page(t, p, "", numbers...)))
		if pictures, text := strings.Count(sent, sixelStart), strings.Count(sent, "बस"); pictures != min(limit, 5) || text != wantText {
			t.Errorf("with room for %d: %d pictures, and %d lines as text", limit, pictures, text)
		}
	}
}
