package tui

import (
	"slices"
	"strings"

	"anuvad/tui/screen"
)

// help lists the key tables that were in force when it was opened.
type help struct {
	entries []helpEntry
	close   func()
	top     int
}

// helpEntry is a row of a key table, a heading (no text) or a gap (neither).
type helpEntry struct{ keys, text string }

func (a *app) toggleHelp() {
	if a.help != nil {
		a.help = nil
		return
	}
	a.help = &help{close: a.toggleHelp}
	table, input := a.host.Focus(a.screen())
	claimed := map[string]bool{}
	section := func(heading string, table []screen.Key) {
		if input != nil {
			table = screen.WhileTyping(table)
		}
		a.help.entries = append(a.help.entries, helpEntry{keys: heading})
		for _, row := range table {
			var names []string
			for _, key := range row.Keys {
				if !claimed[key] && len(names) < 2 {
					names = append(names, keyName(key))
				}
				claimed[key] = true
			}
			if len(names) > 0 {
				a.help.entries = append(a.help.entries, helpEntry{strings.Join(names, " "), row.Help})
			}
		}
		a.help.entries = append(a.help.entries, helpEntry{})
	}
	section(a.tabs[a.front].name, table)
	if input != nil {
		section("Typing", input.Keys())
	}
	section("Everywhere", a.keys())
	a.help.entries = slices.Delete(a.help.entries, len(a.help.entries)-1, len(a.help.entries))
}

func (h *help) keys() []screen.Key {
	return []screen.Key{
		screen.Hint("close", h.close, "esc", "q", "enter"),
		screen.Hint("more", func() { h.top++ }, "down", "j"),
		screen.Bind("up", func() { h.top-- }, "up", "k"),
		screen.Bind("last", func() { h.top = len(h.entries) }, "pgdown", "space", "end", "G"),
		screen.Bind("first", func() { h.top = 0 }, "pgup", "home", "g"),
	}
}

// draw flows the entries down as many columns as fit, and scrolls if those are not enough.
func (h *help) draw(c *screen.Canvas) {
	const leastColumn, widestColumn = 39, 64
	c = c.Sub(1, 1, c.W-1, c.H-1)
	c.OnWheel(func(notches int) { h.top += notches })
	columns := max(min(c.W/leastColumn, (len(h.entries)+c.H-1)/c.H), 1)
	rows := max((len(h.entries)+columns-1)/columns, c.H)
	h.top = max(min(h.top, rows-c.H), 0)
	width := min(c.W/columns, widestColumn)
	for n, entries := range slices.Collect(slices.Chunk(h.entries, rows)) {
		column, keysWidth := c.Sub(n*width, 0, width-1, c.H), 0
		for _, entry := range entries {
			keysWidth = max(keysWidth, c.Width(entry.keys))
		}
		for y, entry := range entries {
			if entry.text == "" {
				column.Text(0, y-h.top, c.Theme.Heading, entry.keys)
				continue
			}
			column.Text(0, y-h.top, c.Theme.Accent, entry.keys)
			column.Text(keysWidth+1, y-h.top, c.Theme.Text, entry.text)
		}
	}
}
