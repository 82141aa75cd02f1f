package themes

import (
	"fmt"
	"image/color"
	"strings"

	"github.com/lucasb-eyer/go-colorful"
)

// Style is how text looks. A colour that is left zero is taken from whatever the text is drawn on.
type Style struct {
	Fg, Bg                                  color.RGBA
	Bold, Faint, Italic, Underline, Reverse bool
}

// Over returns s as it looks when drawn on under: its own colours win, and the attributes of both apply.
func (s Style) Over(under Style) Style {
	if s.Fg.A == 0 {
		s.Fg = under.Fg
	}
	if s.Bg.A == 0 {
		s.Bg = under.Bg
	}
	s.Bold = s.Bold || under.Bold
	s.Faint = s.Faint || under.Faint
	s.Italic = s.Italic || under.Italic
	s.Underline = s.Underline || under.Underline
	s.Reverse = s.Reverse || under.Reverse
	return s
}

// UnmarshalText reads a style as theme files spell it, such as "#ffffff on #202020 bold".
func (s *Style) UnmarshalText(text []byte) error {
	*s = Style{}
	attributes := map[string]*bool{
		"bold": &s.Bold, "faint": &s.Faint, "italic": &s.Italic, "underline": &s.Underline, "reverse": &s.Reverse,
	}
	target := &s.Fg
	for word := range strings.FieldsSeq(strings.ToLower(string(text))) {
		if attribute, ok := attributes[word]; ok {
			*attribute = true
			continue
		}
		if word == "on" {
			target = &s.Bg
			continue
		}
		parsed, err := colorful.Hex(word)
		if err != nil {
			return fmt.Errorf("%q is neither a colour like #1e90ff nor one of on, bold, faint, italic, underline, reverse", word)
		}
		r, g, b := parsed.RGB255()
		*target = color.RGBA{R: r, G: g, B: b, A: 0xff}
	}
	return nil
}
