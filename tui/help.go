package tui

import (
	"strings"

	"anuvad/tui/screen"
)

// help lists the key tables that were in force when it was opened.
type help struct {
	entries []helpEntry
	close   func()
	top     int
	more    bool // there are rows below those drawn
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
	a.help.entries = a.help.entries[:len(a.help.entries)-1] // the last gap
}

func (h *help) keys() []screen.Key {
	down := screen.Bind("more", func() { h.top++ }, "down", "j")
	down.Hint = h.more
	return []screen.Key{
		screen.Hint("close", h.close, "esc", "q", "enter"),
		down,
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
	columns, rows := h.flow(c.H), c.H
	for len(columns) > max(c.W/leastColumn, 1) {
		rows++
		columns = h.flow(rows)
	}
	h.top = max(min(h.top, rows-c.H), 0)
	h.more = h.top < rows-c.H
	width := min(c.W/len(columns), widestColumn)
	for n, entries := range columns {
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

// flow divides the entries into columns of some rows. It breaks between sections where all the rest fits in one
// column, or a heading would be left at the foot.
func (h *help) flow(rows int) (columns [][]helpEntry) {
	for rest := h.entries; len(rest) > 0; {
		end := min(rows, len(rest))
		for gap := 1; gap <= end && end < len(rest); gap++ {
			if rest[gap] == (helpEntry{}) && (len(rest)-gap-1 <= rows || gap >= end-2) {
				end = gap
			}
		}
		columns, rest = append(columns, rest[:end]), rest[end:]
		if len(rest) > 0 && rest[0] == (helpEntry{}) {
			rest = rest[1:]
		}
	}
	return columns
}
