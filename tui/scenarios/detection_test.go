package scenarios

import (
	"image/color"
	"testing"
	"time"

	"charm.land/cvt"
)

func TestTypesetWherePicturesWorkAndSilentWhenIdle(t *testing.T) {
	u := newUser(t)
	u.terminal.Sixel = true
	term := u.compareLines("output", "नीली बस\n", "लाल बस\n")
	term.Expect("R typeset")
	term.Until("has both lines as pictures", func() bool { _, pictures := term.Received(); return pictures >= 2 })
	term.ExpectGone("बस")
	term.Until("sends nothing through two ticks", func() bool {
		before, _ := term.Received()
		time.Sleep(2100 * time.Millisecond)
		after, _ := term.Received()
		return after == before
	})
	u.quit(term)
}

func TestWithoutFontsItIsTerminalTextAndSaysWhy(t *testing.T) {
	u := newUser(t)
	u.terminal.Sixel, u.env = true, append(u.env, "ANUVAD_FONTS="+t.TempDir())
	term := u.compareLines("output", "नीली बस\n", "लाल बस\n")
	term.Expect("R text", "बस", "nīlī")
	term.Press("R", "R")
	term.Expect("Devanagari")
	u.quit(term)
}

func TestThemeFollowsTheBackgroundAndNoColor(t *testing.T) {
	for _, test := range []struct {
		light     bool
		env, want string
	}{
		{false, "NO_COLOR=", "light text"}, {true, "NO_COLOR=", "dark text"},
		{false, "NO_COLOR=1", "plain text"}, {false, "ANUVAD_THEME=light", "dark text"},
	} {
		u := newUser(t)
		u.terminal.Light, u.env = test.light, append(u.env, test.env)
		term := u.open()
		term.Expect("1 Runs")
		term.Until("has "+test.want, func() bool {
			got := "plain text"
			term.Look(func(e *cvt.Emulator) {
				if ink := e.CellAt(len(" anuvad  1 "), 0).Style.Fg; ink != nil {
					got = map[bool]string{true: "light text", false: "dark text"}[color.GrayModel.Convert(ink).(color.Gray).Y > 0x80]
				}
			})
			return got == test.want
		})
		u.quit(term)
	}
}
