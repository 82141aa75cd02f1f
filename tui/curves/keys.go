package curves

import (
	"slices"

	"anuvad/tui/screen"
)

// Keys is the screen's key table.
func (m *Model) Keys() []screen.Key {
	if len(m.curves) == 0 {
		return nil
	}
	several, directions := len(m.curves) > 1, len(m.lineup.Directions()) > 1
	keys := []screen.Key{
		screen.Hint("chart", func() { m.turn(1) }, "down", "j"),
		screen.Bind("previous chart", func() { m.turn(-1) }, "up", "k"),
		screen.Hint("cursor", func() { m.step(-1) }, "left", "h"),
		screen.Bind("cursor right", func() { m.step(1) }, "right", "l"),
		screen.Hint("runs", m.lineup.Pick, "r", "/"),
		screen.Hint("translate", func() {
			m.host.Open(screen.OpenTranslate{Runs: m.lineup.Dirs(), Direction: m.direction})
		}, "t"),
		screen.Hint("axis", m.nextAxis, "x"),
		screen.Hint("log", func() { m.flipped[m.page] = !m.flipped[m.page] }, "y"),
		screen.Hint("smooth", m.nextSmoothing, "s"),
		screen.Hint("zoom", func() { m.zoom(0.5) }, "+", "="),
		screen.Bind("zoom out", func() { m.zoom(2) }, "-"),
		screen.Bind("cursor to the start", func() { m.moveTo(0) }, "home", "g"),
		screen.Bind("cursor to the end", func() { m.moveTo(m.end()) }, "end", "G"),
		screen.Bind("cursor to the best", m.toBest, "b"),
		screen.Bind("next dev sentence", func() { m.sample++ }, "n"),
		screen.Bind("previous dev sentence", func() { m.sample-- }, "N"),
		{Keys: []string{"d"}, Help: "direction", Hint: directions, Do: m.pickDirection},
		{Keys: []string{"]"}, Help: "next run", Hint: several, Do: func() { m.legend.Move(1) }},
		screen.Bind("previous run", func() { m.legend.Move(-1) }, "["),
		screen.Bind("compare their outputs", func() {
			m.host.Open(screen.OpenCompare{Systems: m.lineup.Dirs(), Direction: m.direction})
		}, "c"),
	}
	if m.cursor != nil || m.zoomed() {
		keys = slices.Insert(keys, 0, screen.Hint("whole run", m.reset, "esc", "0"))
	}
	return keys
}

func (m *Model) pickDirection() {
	directions := append([]string{""}, m.lineup.Directions()...)
	choices := append([]string{"mean of all"}, directions[1:]...)
	m.host.Pick("BLEU of", choices, slices.Index(directions, m.direction), func(i int) { m.direction = directions[i] })
}
