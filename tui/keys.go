package tui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"anuvad/tui/screen"
)

// keys are those that work on every screen, unless the screen's own table claims them.
func (a *app) keys() []screen.Key {
	table := []screen.Key{
		screen.Hint("help", a.toggleHelp, "?", "f1"),
		screen.Hint("quit", a.quit, "q", "ctrl+c"),
		screen.Bind("back", a.back, "esc"),
		screen.Bind("next screen", func() { a.show((a.front + 1) % len(a.tabs)) }, "tab"),
		screen.Bind("previous screen", func() { a.show((a.front + len(a.tabs) - 1) % len(a.tabs)) }, "shift+tab"),
	}
	for i, tab := range a.tabs {
		digit := strconv.Itoa(i + 1)
		table = append(table, screen.Bind(tab.name, func() { a.show(i) }, digit, "alt+"+digit))
	}
	return append(table,
		screen.Bind("typeset, text, romanised", a.nextReading, "R", "ctrl+r"),
		screen.Bind("next theme", a.nextTheme, "T", "ctrl+t"),
		screen.Bind("redraw", func() { a.queryTerminal(); a.restyle() }, "ctrl+l"),
		screen.Bind("suspend", a.suspend, "ctrl+z"),
	)
}

func (a *app) press(key, text string) {
	a.host.Status = screen.Status{}
	switch {
	case key == "ctrl+c":
		a.quit()
	case a.help != nil:
		_ = screen.Dispatch(a.help.keys(), key) || screen.Dispatch(a.keys(), key)
	case a.host.Press(a.screen(), key, text):
	case a.host.Dialog != nil:
		screen.Dispatch(withControl(a.keys()), key)
	default:
		screen.Dispatch(a.keys(), key)
	}
}

// afterEscape undoes what tmux or a slow link makes of esc and a quick second key, which is that key with alt. While
// typing, alt is more likely meant, and a stray esc would lose the text.
func (a *app) afterEscape(key tea.KeyPressMsg) (second tea.KeyPressMsg, ok bool) {
	if !key.Mod.Contains(tea.ModAlt) {
		return key, false
	}
	table, input := a.host.Focus(a.screen())
	bound := func(row screen.Key) bool { return slices.Contains(row.Keys, key.String()) }
	if input != nil || slices.ContainsFunc(slices.Concat(table, a.keys()), bound) {
		return key, false
	}
	key.Mod &^= tea.ModAlt
	if letter := cmp.Or(key.ShiftedCode, key.Code); key.Mod&^tea.ModShift == 0 && unicode.IsPrint(letter) {
		key.Text = string(letter)
	}
	return key, true
}

// withControl keeps the rows that have a control key. They do not leave the screen, so they work in a dialog too.
func withControl(table []screen.Key) []screen.Key {
	return slices.DeleteFunc(screen.WhileTyping(table), func(row screen.Key) bool { return !strings.HasPrefix(row.Keys[0], "ctrl+") })
}

func (a *app) quit() { a.leaving = true }

func (a *app) nextTheme() {
	a.look.nextTheme()
	a.restyle()
	a.host.Say("Theme: %s", a.look.theme().Name)
}

func (a *app) nextReading() {
	a.look.nextReading()
	if why := a.look.whyNotTypeset(); why != nil && *a.look.chosenReading == screen.Typeset {
		a.host.Say("Reading: text. It cannot be typeset here: %v", why)
		return
	}
	a.host.Say("Reading: %s", a.look.reading())
}
