package regions

import (
	"image"
	"slices"

	"anuvad/experiments/analysis"
	"anuvad/tui/passage"
	"anuvad/tui/screen"
)

// Keys is the key table of the present mode.
func (m *Model) Keys() []screen.Key {
	_, shown := m.region()
	var keys []screen.Key
	switch {
	case !shown:
		keys = m.rowKeys()
	case m.mode == framing:
		return append(m.framingKeys(), m.photoKeys()...)
	case m.mode == scanning:
		keys = append(m.sheetKeys(), m.rowKeys()...)
	case m.own != "":
		keys = slices.Concat([]screen.Key{m.frameKey(), screen.Hint("close", func() { m.showOwn("") }, "esc")}, m.photoKeys())
	default:
		keys = slices.Concat(m.steppingKeys(), m.photoKeys(), m.rowKeys())
	}
	return append(keys, screen.Hint("open a picture", m.askForPicture, "f"), screen.Hint("models", m.lineup.Pick, "r"))
}

func (m *Model) step(rows int) func() { return func() { m.rows.list.Move(rows) } }

func (m *Model) enter(next mode) func() { return func() { m.mode = next } }

func (m *Model) frameKey() screen.Key {
	return screen.Hint("move the box", m.enter(framing), "b", "enter")
}

func (m *Model) steppingKeys() []screen.Key {
	const page = 10
	return append([]screen.Key{
		screen.Hint("next", m.step(1), "right", "l", "down", "j"),
		screen.Bind("previous", m.step(-1), "left", "h", "up", "k"),
		m.frameKey(),
		screen.Hint("sheet", m.enter(scanning), "s"),
	}, m.pageKeys(page)...)
}

func (m *Model) pageKeys(page int) []screen.Key {
	all := m.rows.selection.Len()
	return []screen.Key{
		screen.Bind("a page on", m.step(page), "pgdown"),
		screen.Bind("a page back", m.step(-page), "pgup"),
		screen.Bind("first", m.step(-all), "home", "g"),
		screen.Bind("last", m.step(all), "end", "G"),
	}
}

func (m *Model) framingKeys() []screen.Key {
	move := func(x, y int) func() { return m.nudge(image.Pt(x, y), image.Pt(x, y)) }
	stretch := func(x, y int) func() { return m.nudge(image.Point{}, image.Pt(x, y)) }
	return []screen.Key{
		screen.Hint("done", m.enter(stepping), "esc", "enter", "b"),
		screen.Hint("move", move(1, 0), "right", "l"),
		screen.Bind("move left", move(-1, 0), "left", "h"),
		screen.Bind("move down", move(0, 1), "down", "j"),
		screen.Bind("move up", move(0, -1), "up", "k"),
		screen.Hint("widen", stretch(1, 0), "shift+right", "L"),
		screen.Bind("narrow", stretch(-1, 0), "shift+left", "H"),
		screen.Bind("heighten", stretch(0, 1), "shift+down", "J"),
		screen.Bind("shorten", stretch(0, -1), "shift+up", "K"),
		screen.Hint("grow", m.nudge(image.Pt(-1, -1), image.Pt(1, 1)), "+"),
		screen.Hint("shrink", m.nudge(image.Pt(1, 1), image.Pt(-1, -1)), "-"),
	}
}

func (m *Model) photoKeys() []screen.Key {
	o := &m.objects
	keys := m.tagKeys()
	if !m.moved.Empty() || m.typedTags != nil {
		keys = append(keys, screen.Hint("put back", m.putBack, "u"))
	}
	keys = append(keys, screen.Bind("type the box", m.askForBox, "="))
	if len(m.objectsOnShow()) > 0 {
		keys = append(keys,
			screen.Hint("object", func() { m.frameObject(o.chosen + 1) }, "n"),
			screen.Bind("previous object", func() { m.frameObject(max(o.chosen-1, 0)) }, "N"),
			screen.Bind("outline the objects", func() { o.outlined = !o.outlined }, "v"))
	}
	if o.detector.failure != nil {
		keys = append(keys, screen.Bind("download the detector", m.fetchDetector, "D"))
	}
	return append(keys, screen.Bind("another detector", m.askForDetector, "O"), screen.Bind("copy the texts", m.copyTexts, "y"))
}

// rowKeys choose which rows there are, and their order.
func (m *Model) rowKeys() []screen.Key {
	r := &m.rows
	var keys []screen.Key
	if selection := r.selection; selection != nil {
		search := func(text string) { r.query.Search = text; m.reselect(0) }
		if r.query.Search != "" {
			keys = append(keys, screen.Hint("clear", func() { r.query.Search = ""; m.reselect(r.here().line) }, "esc"))
		}
		keys = append(keys,
			screen.Hint("search", func() { m.host.Search(r.query.Search, search) }, "/"),
			screen.Hint("sort", func() {
				passage.PickOrder(m.host, selection, func(name string) { r.query.Sort = name; m.reselect(0) })
			}, "o"),
			screen.Bind("rows without a photo too", func() { r.query.all = !r.query.all; m.reselect(r.here().line) }, "a"),
			screen.Bind("compare", func() {
				m.host.Open(screen.OpenCompare{Systems: selection.Runs(), Split: selection.Split, Direction: selection.Direction})
			}, "c"))
		if systems := len(selection.Systems); systems > 1 {
			keys = append(keys, screen.Bind("score by the next model", func() {
				r.query.Pair = analysis.Pair{Baseline: r.query.System, System: (r.query.System + 1) % systems}
				m.reselect(0)
			}, "x"))
		}
	}
	at := r.here()
	if splits := r.outputs.splits; len(splits) > 1 {
		keys = append(keys, screen.Hint("split", func() {
			m.host.Pick("Split", splits, slices.Index(splits, at.split), func(i int) { m.goTo(place{split: splits[i], direction: at.direction}) })
		}, "p"))
	}
	if directions := r.outputs.directions; len(directions) > 1 {
		keys = append(keys, screen.Hint("direction", func() {
			m.host.Pick("Direction", directions, slices.Index(directions, at.direction), func(i int) { m.goTo(place{split: at.split, direction: directions[i]}) })
		}, "d"))
	}
	return keys
}
