package screen

import (
	"fmt"
	"slices"
	"strings"

	"anuvad/experiments/recipe"
)

// Dialog is a question at the foot of the screen. It takes every key until it is answered or cancelled with esc.
type Dialog struct {
	title string
	keys  []Key
	input *Input // nil for yes or no

	choices []string
	shown   []int  // the choices that match the input
	chosen  []bool // nil unless several can be picked
	list    List
}

// Ask asks for a line of text, starting from initial. done is not called if the user cancels.
func (h *Host) Ask(title, initial string, done func(text string)) {
	d := &Dialog{title: title, input: &Input{}}
	d.input.SetText(initial)
	d.keys = []Key{h.closing("accept", func() { done(d.input.Text()) }, "enter"), h.closing("cancel", func() {}, "esc")}
	h.Dialog = d
}

// AskPath is Ask for a path, in which ~/ is the home folder. done is not called for a blank one either.
func (h *Host) AskPath(title, initial string, done func(path string)) {
	h.Ask(title, initial, func(text string) {
		if path := strings.TrimSpace(text); path != "" {
			done(recipe.ExpandHome(path))
		}
	})
}

// Search opens the / prompt on the present query. changed is called at every edit, and with "" on esc.
func (h *Host) Search(query string, changed func(query string)) {
	h.edit("/", query, changed, h.closing("clear", func() { changed("") }, "esc"))
}

// Edit asks for a line of text that takes effect as it is typed. changed is called at every edit, and undo on esc.
func (h *Host) Edit(title, initial string, changed func(text string), undo func()) {
	h.edit(title, initial, changed, h.closing("undo", undo, "esc"))
}

func (h *Host) edit(title, initial string, changed func(text string), escape Key) {
	d := &Dialog{title: title, input: &Input{OnChange: changed}}
	d.input.SetText(initial)
	d.keys = []Key{h.closing("keep", func() {}, "enter"), escape}
	h.Dialog = d
}

// Confirm asks a question, and calls yes only for y.
func (h *Host) Confirm(question string, yes func()) {
	h.Dialog = &Dialog{title: question, keys: []Key{
		h.closing("yes", yes, "y", "Y"), h.closing("no", func() {}, "n", "N", "esc", "enter", "q"),
	}}
}

// Pick offers a list, which typing narrows, with the cursor on current. done is given the index that is picked.
func (h *Host) Pick(title string, choices []string, current int, done func(choice int)) {
	d := newPicker(title, choices)
	d.list.Cursor = max(current, 0)
	accept := h.closing("choose", func() {
		if len(d.shown) > 0 {
			done(d.shown[d.list.Cursor])
		}
	}, "enter")
	d.list.SetLength(len(choices))
	d.list.OnOpen = accept.Do
	d.keys = append([]Key{accept, h.closing("cancel", func() {}, "esc")}, d.list.Keys()...)
	h.Dialog = d
}

// PickMany offers a list in which space ticks choices, starting with those in ticked. done is given the ticked
// indexes in order, or the one under the cursor if none is ticked.
func (h *Host) PickMany(title string, choices []string, ticked []int, done func(choices []int)) {
	d := newPicker(title, choices)
	d.chosen = make([]bool, len(choices))
	for _, i := range ticked {
		d.chosen[i] = true
	}
	d.list.OnOpen = func() {
		if len(d.shown) > 0 {
			i := d.shown[d.list.Cursor]
			d.chosen[i] = !d.chosen[i]
		}
	}
	accept := h.closing("accept", func() {
		if !slices.Contains(d.chosen, true) {
			d.list.OnOpen()
		}
		if picked := indexesWhere(len(choices), func(i int) bool { return d.chosen[i] }); len(picked) > 0 {
			done(picked)
		}
	}, "enter")
	d.keys = append([]Key{Hint("tick", d.list.OnOpen, "space"), accept, h.closing("cancel", func() {}, "esc")}, d.list.Keys()...)
	h.Dialog = d
}

func newPicker(title string, choices []string) *Dialog {
	d := &Dialog{title: title, choices: choices}
	narrow := func(query string) {
		query = strings.ToLower(query)
		d.shown = indexesWhere(len(choices), func(i int) bool { return strings.Contains(strings.ToLower(choices[i]), query) })
		d.list.Cursor = 0
		d.list.SetLength(len(d.shown))
	}
	narrow("")
	d.input = &Input{Placeholder: "type to narrow", OnChange: narrow}
	return d
}

func indexesWhere(n int, keep func(int) bool) []int {
	var kept []int
	for i := range n {
		if keep(i) {
			kept = append(kept, i)
		}
	}
	return kept
}

// closing makes a key that closes the dialog first, so that do may open another.
func (h *Host) closing(help string, do func(), keys ...string) Key {
	return Hint(help, func() { h.Dialog = nil; do() }, keys...)
}

// Keys is the dialog's key table.
func (d *Dialog) Keys() []Key { return d.keys }

// Draw draws the dialog over the foot of the canvas.
func (d *Dialog) Draw(c *Canvas) {
	c.OnClick(func(int, int) {})
	c.OnWheel(d.list.Move)
	if d.input == nil {
		question := Sentence{Spans: Plain(c.Theme.Heading, d.title), LabelWidth: 1}
		c.Below(max(c.H-c.SentenceHeight(question), 0)).Fill(c.Theme.Bar).Sentence(0, question)
		return
	}
	box := c.Below(c.H - 1 - min(len(d.choices), c.H*2/3)).Fill(c.Theme.Bar)
	x := box.Sub(0, 0, c.W*2/3, 1).Text(1, 0, c.Theme.Heading, d.title) + 1
	count := ""
	if len(d.shown) >= box.H {
		count = fmt.Sprintf(" %d/%d ", d.list.Cursor+1, len(d.shown))
	}
	d.input.Draw(box.Sub(x, 0, box.W-x-len(count), 1), true)
	box.Right(0, c.Theme.Muted, count)
	d.list.Draw(box.Below(1), len(d.shown), func(row *Canvas, i int) {
		if i == d.list.Cursor {
			row.Set(1, 0, c.Theme.Accent, '›')
		}
		x := 3
		if d.chosen != nil {
			tick := "[ ] "
			if d.chosen[d.shown[i]] {
				tick = "[x] "
			}
			x = row.Text(x, 0, c.Theme.Accent, tick)
		}
		row.Spans(x, 0, Span{Text: d.choices[d.shown[i]]})
	})
}
