package tui

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/colorprofile"

	"anuvad/themes"
	"anuvad/tui/graphics"
	"anuvad/tui/screen"
	"anuvad/tui/typeset"
)

// look joins what the user chose to what the terminal can do.
type look struct {
	terminal graphics.Capabilities
	profile  colorprofile.Profile

	themes      []*themes.Theme // those that the theme key goes through
	chosenTheme *themes.Theme   // nil follows the terminal

	chosenReading *screen.Reading // nil takes the best
	setter        *typeset.Setter // nil until the fonts are in
	fontsErr      error
}

var readings = []screen.Reading{screen.Typeset, screen.TerminalText, screen.Romanised}

func newLook(options Options) (*look, error) {
	l := &look{}
	for _, name := range themes.Names {
		l.themes = append(l.themes, themes.BuiltIn(name))
	}
	// NO_COLOR chooses the default theme. It does not overrule a theme that is asked for.
	l.profile = colorprofile.Detect(os.Stdout, slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "NO_COLOR=")
	}))
	if os.Getenv("NO_COLOR") != "" || l.profile < colorprofile.ANSI256 {
		l.chosenTheme = l.named("monochrome")
	}
	if !isAuto(options.Theme) {
		if l.chosenTheme = l.named(strings.ToLower(options.Theme)); l.chosenTheme == nil {
			own, err := themes.Load(options.Theme)
			if err != nil {
				return nil, err
			}
			l.themes, l.chosenTheme = append(l.themes, own), own
		}
	}
	if !isAuto(options.Reading) {
		i := slices.IndexFunc(readings, func(r screen.Reading) bool { return strings.EqualFold(r.String(), options.Reading) })
		if i < 0 {
			return nil, fmt.Errorf("reading is %q, but must be auto, typeset, text or romanised", options.Reading)
		}
		l.chosenReading = &readings[i]
	}
	if !isAuto(options.Graphics) {
		l.terminal.Forced = graphics.Protocol(strings.ToLower(options.Graphics))
		if !slices.Contains([]graphics.Protocol{graphics.Sixel, graphics.Kitty, graphics.Blocks}, l.terminal.Forced) {
			return nil, fmt.Errorf("graphics is %q, but must be auto, sixel, kitty or blocks", options.Graphics)
		}
	}
	return l, nil
}

func isAuto(option string) bool { return option == "" || strings.EqualFold(option, "auto") }

func (l *look) named(name string) *themes.Theme {
	if i := slices.Index(themes.Names, name); i >= 0 {
		return l.themes[i]
	}
	return nil
}

func (l *look) theme() *themes.Theme {
	switch {
	case l.chosenTheme != nil:
		return l.chosenTheme
	case l.terminal.Dark():
		return l.named("dark")
	}
	return l.named("light")
}

func (l *look) nextTheme() {
	l.chosenTheme = l.themes[(slices.Index(l.themes, l.theme())+1)%len(l.themes)]
}

// whyNotTypeset is nil when text can be typeset.
func (l *look) whyNotTypeset() error {
	switch {
	case l.terminal.Protocol() == graphics.Blocks:
		return errors.New("pictures are " + l.terminal.Pictures())
	case l.fontsErr != nil:
		return l.fontsErr
	case l.setter == nil:
		return errors.New("the fonts are still loading")
	}
	return nil
}

func (l *look) reading() screen.Reading {
	switch {
	case l.chosenReading != nil && *l.chosenReading != screen.Typeset:
		return *l.chosenReading
	case l.whyNotTypeset() == nil:
		return screen.Typeset
	}
	return screen.TerminalText
}

func (l *look) nextReading() {
	l.chosenReading = &readings[(slices.Index(readings, l.reading())+1)%len(readings)]
}
