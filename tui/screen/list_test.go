package screen_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"anuvad/tui/screen"
	"anuvad/tui/screen/screentest"
)

func TestListKeepsItsCursorWhollyInSight(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var list screen.List
		for range 20 {
			heights := rapid.SliceOfN(rapid.IntRange(1, 4), 1, 30).Draw(t, "heights")
			c, shown := canvas(10, rapid.IntRange(4, 12).Draw(t, "rows"), screen.TerminalText), 0
			list.DrawTall(c, len(heights), func(i int) int { return heights[i] }, func(item *screen.Canvas, i int) {
				if i == list.Cursor {
					shown = item.H
				}
			})
			if shown != heights[list.Cursor] {
				t.Fatalf("%d of the cursor's %d rows show", shown, heights[list.Cursor])
			}
			screen.Dispatch(list.Keys(), rapid.SampledFrom([]string{"j", "k", "pgdown", "pgup", "g", "G"}).Draw(t, "key"))
		}
	})
}

func TestListAsksOnlyForRowsInSightAndTakesTheMouse(t *testing.T) {
	opened, asked := 0, 0
	list := screen.List{Cursor: 500_000, OnOpen: func() { opened++ }}
	c := canvas(10, 5, screen.TerminalText)
	list.DrawTall(c, 1_000_000, func(int) int { asked++; return 1 }, func(*screen.Canvas, int) {})
	c.Frame().Click(0, 1)
	c.Frame().Click(0, 1)
	c.Frame().Wheel(0, 0, -1)
	if list.Cursor != 499_996 || opened != 1 || asked > 20 {
		t.Errorf("cursor %d, opened %d times, %d heights asked", list.Cursor, opened, asked)
	}
}

type blank struct{}

func (blank) Keys() []screen.Key  { return nil }
func (blank) Update(screen.Event) {}
func (blank) Draw(*screen.Canvas) {}

func TestDialogs(t *testing.T) {
	host, answers := &screen.Host{}, []string{}
	d := screentest.New(t, host, blank{})
	note := func(answer any) { answers = append(answers, fmt.Sprint(answer)) }
	languages := []string{"Hindi", "Bengali", "Malayalam", "Marathi"}

	host.Pick("Language", languages, 0, func(i int) { note(i) })
	d.Press("m", "a")
	d.Reject("Hindi")
	d.Press("down", "enter")
	host.PickMany("Languages", languages, []int{3}, func(picked []int) { note(picked) })
	d.Press("down", "space", "enter")
	host.Pick("Language", languages, 0, func(i int) { note(i) })
	d.Press("z", "enter")
	for _, key := range []string{"enter", "y"} {
		host.Confirm("Delete?", func() { note("deleted by " + key) })
		d.Press(key)
	}
	host.Search("", func(query string) { note("/" + query) })
	d.Press("q", "esc")
	host.Ask("Name", "a", func(text string) { note(text) })
	d.Press("space", "b", "enter")

	if want := []string{"3", "[1 3]", "deleted by y", "/q", "/", "a b"}; !slices.Equal(answers, want) || host.Dialog != nil {
		t.Errorf("got %q, want %q", answers, want)
	}
}
