package paint

import (
	"cmp"
	"image/color"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"anuvad/themes"
	"anuvad/tui/graphics"
	"anuvad/tui/screen"
	"anuvad/tui/typeset"
)

// maxStyles bounds the styles that are remembered; a photo in half blocks has one for nearly every cell.
const maxStyles = 4096

func (p *Painter) setPen(style themes.Style) {
	pen, ok := p.styles[style]
	if !ok {
		if len(p.styles) >= maxStyles {
			clear(p.styles)
		}
		pen = p.escape(style)
		p.styles[style] = pen
	}
	if pen != p.pen {
		p.out.WriteString(pen)
		p.pen = pen
	}
}

func (p *Painter) escape(style themes.Style) string {
	pen := ansi.Style{}.Reset()
	for _, attribute := range []struct {
		on   bool
		code string
	}{{style.Bold, "1"}, {style.Faint, "2"}, {style.Italic, "3"}, {style.Underline, "4"}, {style.Reverse, "7"}} {
		if attribute.on {
			pen = append(pen, attribute.code)
		}
	}
	if fg := p.available(style.Fg); fg != nil {
		pen = pen.ForegroundColor(fg)
	}
	if bg := p.available(p.background(style)); bg != nil {
		pen = pen.BackgroundColor(bg)
	}
	return pen.String()
}

// available is the nearest colour that the terminal has, or nil for its default.
func (p *Painter) available(c color.RGBA) color.Color {
	if c.A == 0 {
		return nil
	}
	if p.Profile == colorprofile.ANSI256 { // the profile's own rounding turns a slate grey into navy or teal
		return fixedColours.Convert(c)
	}
	return p.Profile.Convert(c)
}

// fixedColours are those of the 256 that users do not redefine.
var fixedColours = func() (colours color.Palette) {
	for i := 16; i < 256; i++ {
		colours = append(colours, ansi.IndexedColor(i))
	}
	return colours
}()

// background keeps the terminal's own background in place of the theme's, if it is known to suit the theme.
func (p *Painter) background(style themes.Style) color.RGBA {
	if style.Bg == p.Theme.Text.Bg && p.Theme.KeepBackground && p.Terminal.Background.A != 0 && p.Terminal.Dark() == p.Theme.Dark {
		return color.RGBA{}
	}
	return style.Bg
}

// pixels gives the colours in which the terminal shows a style, so that a picture can match the cells around it.
func (p *Painter) pixels(style themes.Style) (fg, bg color.RGBA) {
	plainFg, plainBg := graphics.Opaque(color.White), graphics.Opaque(color.Black)
	if !p.Terminal.Dark() {
		plainFg, plainBg = plainBg, plainFg
	}
	fg = cmp.Or(graphics.Opaque(p.available(style.Fg)), p.Terminal.Foreground, plainFg)
	bg = cmp.Or(graphics.Opaque(p.available(p.background(style))), p.Terminal.Background, plainBg)
	if style.Reverse {
		fg, bg = bg, fg
	}
	if style.Faint {
		fg = typeset.Mix(bg, fg, 0.6)
	}
	return fg, bg
}

func (p *Painter) inked(spans []screen.Span) []typeset.Span {
	inked := make([]typeset.Span, len(spans))
	for i, span := range spans {
		fg, bg := p.pixels(span.Style)
		inked[i] = typeset.Span{Text: span.Text, Fg: fg, Bg: bg, Bold: span.Style.Bold, Underline: span.Style.Underline}
	}
	return inked
}
