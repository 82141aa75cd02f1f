package tui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"anuvad/experiments/run"
	"anuvad/tui/screen"
)

// Below this size the workbench only asks for more room.
const leastWidth, leastHeight = 40, 10

// frame draws the whole terminal, unless nothing has happened since it last did.
func (a *app) frame() *screen.Frame {
	if a.drawn != nil {
		return a.drawn
	}
	cell, _ := a.look.terminal.Cell()
	c := screen.NewCanvas(a.window.Cells.Width, a.window.Cells.Height, screen.Look{
		Theme: a.look.theme(), Reading: a.look.reading(), Advance: a.painter.Advance, Gloss: a.look.whyNotTypeset() != nil,
		Cell: cell, MostPictures: a.look.terminal.MostPictures(),
	})
	a.drawn = c.Frame()
	if c.W < leastWidth || c.H < leastHeight {
		c.Paragraph(0, c.Theme.Text, fmt.Sprintf("anuvad needs at least %dx%d", leastWidth, leastHeight))
		return a.drawn
	}
	a.drawTabs(c.Row(0).Fill(c.Theme.Bar))
	body := c.Sub(0, 1, c.W, c.H-2)
	if a.help != nil {
		a.help.draw(body)
	} else {
		a.screen().Draw(body)
	}
	if a.host.Dialog != nil {
		a.host.Dialog.Draw(body)
	}
	if c.Reading == screen.Typeset { // a picture on the last row would scroll the terminal
		c.Reading = screen.TerminalText
	}
	if a.host.Status.Text != "" {
		a.drawStatus(c)
	} else {
		a.drawHints(c.Row(c.H - 1))
	}
	return a.drawn
}

func (a *app) drawTabs(bar *screen.Canvas) {
	theme, x := bar.Theme, 0
	if bar.W >= 96 {
		x = bar.Text(1, 0, theme.Heading.Over(theme.Accent), "anuvad") + 1
	}
	for i, tab := range a.tabs {
		name, style := " "+tab.name, theme.Muted
		if bar.W < 68 && i != a.front {
			name = ""
		}
		button := bar.Sub(x, 0, len(name)+3, 1)
		if i == a.front {
			button, style = button.Fill(theme.Selected), theme.Heading
		}
		button.Spans(1, 0, screen.Span{Text: strconv.Itoa(i + 1), Style: theme.Accent}, screen.Span{Text: name, Style: style})
		button.OnClick(func(int, int) { a.show(i) })
		x += button.W
	}
	corner := bar.Sub(x+1, 0, bar.W-x-2, 1)
	reading := "R " + bar.Reading.String()
	if len(reading) <= corner.W {
		button := corner.Sub(corner.W-len(reading), 0, len(reading), 1)
		button.Text(button.Text(0, 0, theme.Accent, reading[:1]), 0, theme.Muted, reading[1:])
		button.OnClick(func(int, int) { a.nextReading() })
	}
	a.drawActivity(corner.Sub(0, 0, corner.W-len(reading)-2, 1))
}

func (a *app) drawActivity(c *screen.Canvas) {
	running := 0
	for i := range a.host.Runs {
		if a.host.Runs[i].Status.State == run.Running {
			running++
		}
	}
	for _, form := range []string{"● %d training", "● %d"} {
		if text := fmt.Sprintf(form, running); running > 0 && c.Width(text) <= c.W {
			c.Right(0, c.Theme.Good, text)
			return
		}
	}
}

// drawStatus lets a long message cover the foot of the screen.
func (a *app) drawStatus(c *screen.Canvas) {
	style := c.Theme.Accent
	if a.host.Status.Failed {
		style = c.Theme.Bad
	}
	message := screen.Sentence{Spans: screen.Plain(style, a.host.Status.Text), LabelWidth: 1, MaxLines: c.H / 4}
	top := c.H - c.SentenceHeight(message)
	c.Below(top).Fill(c.Theme.Text).Sentence(0, message)
}

// drawHints shows as many of the table's hints as fit before the key for help. A click on one presses it.
func (a *app) drawHints(row *screen.Canvas) {
	table, input := a.host.Focus(a.screen())
	always := a.keys()
	switch {
	case a.help != nil:
		table, always = a.help.keys(), nil
	case a.host.Dialog != nil:
		always = nil
	case input != nil:
		table, always = screen.WhileTyping(table), screen.WhileTyping(always)
	}
	width := func(key screen.Key) int { return row.Width(keyName(key.Keys[0])) + 1 + row.Width(key.Help) }
	draw := func(x int, key screen.Key) {
		button := row.Sub(x, 0, width(key), 1)
		button.Text(button.Text(0, 0, row.Theme.Accent, keyName(key.Keys[0]))+1, 0, row.Theme.Muted, key.Help)
		button.OnClick(func(int, int) { key.Do() })
	}
	x, end := 1, row.W-1
	if always != nil {
		end -= width(always[0])
		draw(end, always[0])
		end -= 2
		always = always[1:]
	}
	for _, key := range slices.Concat(table, always) {
		if key.Hint && x+width(key) <= end {
			draw(x, key)
			x += width(key) + 2
		}
	}
}

var arrows = map[string]string{"up": "↑", "down": "↓", "left": "←", "right": "→"}

func keyName(key string) string {
	last := strings.LastIndexByte(key, '+') + 1
	if arrow, ok := arrows[key[last:]]; ok {
		return key[:last] + arrow
	}
	return key
}
