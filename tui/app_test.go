package tui

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"

	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
	"anuvad/tui/graphics"
	"anuvad/tui/screen"
	"anuvad/tui/screen/screentest"
)

type fakeDisplay struct{ strings.Builder }

func (d *fakeDisplay) write(data []byte) error { _, err := d.Write(data); return err }
func (d *fakeDisplay) size() graphics.Window   { return window(80, 24) }
func (d *fakeDisplay) leave()                  {}
func (d *fakeDisplay) suspend() error          { return nil }

func window(w, h int) graphics.Window { return graphics.Window{Cells: uv.Size{Width: w, Height: h}} }

type fakeScreen struct {
	keys   []screen.Key
	input  *screen.Input
	events []screen.Event
}

func (s *fakeScreen) Keys() []screen.Key        { return s.keys }
func (s *fakeScreen) Update(event screen.Event) { s.events = append(s.events, event) }
func (s *fakeScreen) Draw(*screen.Canvas)       {}
func (s *fakeScreen) Focus() *screen.Input      { return s.input }

func testApp(t *testing.T, host *screen.Host, tabs []tab) *app {
	t.Setenv("TMUX", "")
	look, err := newLook(Options{})
	runtest.Check(t, err)
	return newApp(host, tabs, look, &fakeDisplay{}, nil)
}

func threeScreens(t *testing.T) (*app, *[3]fakeScreen) {
	s := new([3]fakeScreen)
	return testApp(t, &screen.Host{}, []tab{
		{"Runs", &s[0], nil}, {"Table", &s[1], screen.OpenTable{}}, {"Compare", &s[2], screen.OpenCompare{}},
	}), s
}

func press(a *app, keys ...string) {
	for _, key := range keys {
		text := ""
		if utf8.RuneCountInString(key) == 1 {
			text = key
		}
		a.press(key, text)
		a.Update(nil)
	}
}

func TestOpenIsAtOnceAndEscRetracesIt(t *testing.T) {
	a, s := threeScreens(t)
	s[0].keys = []screen.Key{screen.Bind("table", func() { a.host.Open(screen.OpenTable{Experiment: "x"}) }, "t")}
	s[1].keys = []screen.Key{screen.Bind("compare", func() { a.host.Open(screen.OpenCompare{}) }, "c")}
	var path []int
	for _, key := range []string{"t", "c", "esc", "esc", "esc", "3", "tab", "shift+tab"} {
		press(a, key)
		path = append(path, a.front)
	}
	if got := fmt.Sprint(path); got != "[1 2 1 0 0 2 0 2]" {
		t.Errorf("it went through %s", got)
	}
	if s[1].events[0] != (screen.OpenTable{Experiment: "x"}) || s[1].events[1] != (screen.Shown{}) {
		t.Errorf("the table heard %#v", s[1].events)
	}
}

func TestEscAndAQuickKeyAreBothHeard(t *testing.T) {
	a, s := threeScreens(t)
	heard := ""
	s[0].keys = []screen.Key{screen.Bind("table", func() { a.host.Open(screen.OpenTable{}) }, "t"), screen.Bind("log", func() { heard += "L" }, "L")}
	send := func(bytes string) {
		_, event := new(uv.EventDecoder).Decode([]byte(bytes))
		a.Update(tea.KeyPressMsg(event.(uv.KeyPressEvent)))
	}
	send("t")
	if send("\x1bL"); a.front != 0 || heard != "L" {
		t.Errorf("it is on screen %d, and heard %q", a.front, heard)
	}
	s[0].input = &screen.Input{}
	if send("\x1bd"); s[0].input.Text() != "" {
		t.Errorf("alt+d typed %q", s[0].input.Text())
	}
}

func TestHelpKeepsHeadingsWithTheirKeys(t *testing.T) {
	for rows := range 40 {
		a, s := threeScreens(t)
		for i := range rows {
			s[0].keys = append(s[0].keys, screen.Bind("something", func() {}, fmt.Sprint("f", i+2)))
		}
		press(a, "?")
		text := screentest.Text(a.frame())
		lines := strings.Split(text, "\n")
		if strings.Contains(lines[22], "Everywhere") || strings.Contains(text, "…") {
			t.Errorf("with %d keys:\n%s", rows, text)
		}
		if strings.Contains(text, "more") == strings.Contains(text, "suspend") && strings.Count(text, "something") == rows {
			t.Errorf("with %d keys, the hint of more is wrong:\n%s", rows, text)
		}
	}
}

func TestTypingTakesLettersButNotControlKeys(t *testing.T) {
	a, s := threeScreens(t)
	s[0].input = &screen.Input{}
	press(a, "q", "2", "?", "R", "ctrl+r")
	a.Update(tea.PasteMsg{Content: " बस\n"})
	if got := s[0].input.Text(); got != "q2?R बस" || a.leaving || a.front != 0 || a.look.reading() != screen.Romanised {
		t.Errorf("it typed %q, on screen %d, reading %v", got, a.front, a.look.reading())
	}
}

func TestOneTableGivesHintsHelpAndDispatch(t *testing.T) {
	a, s := threeScreens(t)
	done := 0
	s[0].keys = []screen.Key{screen.Hint("frobnicate", func() { done++ }, "f"), screen.Bind("transpose", func() { done++ }, "T")}
	if text := screentest.Text(a.frame()); !strings.Contains(text, "f frobnicate") || strings.Contains(text, "transpose") {
		t.Errorf("the footer is wrong:\n%s", text)
	}
	a.Update(tea.MouseClickMsg{X: 4, Y: 23, Button: tea.MouseLeft})
	press(a, "f", "T", "?", "f")
	text := screentest.Text(a.frame())
	if done != 3 || !strings.Contains(text, "transpose") || strings.Contains(text, "T ctrl+t") || !strings.Contains(text, "ctrl+t") {
		t.Errorf("%d keys were done, and the help says:\n%s", done, text)
	}
}

func TestBackgroundFaultIsAMessageUntilTheNextKey(t *testing.T) {
	a, _ := threeScreens(t)
	a.Update(a.inBackground(screen.Request{Work: func() func() { panic(errors.New("index out of range")) }})())
	if text := screentest.Text(a.frame()); !strings.Contains(text, "index out of range") {
		t.Errorf("got\n%s", text)
	}
	if press(a, "j"); a.host.Status.Text != "" {
		t.Error("the message stays")
	}
}

func TestEveryScreenDrawsAtAnySize(t *testing.T) {
	host := &screen.Host{RunsDir: t.TempDir(), RunsLoaded: true}
	host.Runs = runtest.Create(t, host.RunsDir, "seeds", "scenes", "seed=1,2").Runs
	runtest.Train(t, host.Runs[0].Run, run.Finished, "done", 10, 20)
	a := testApp(t, host, newTabs(host))
	for i, tab := range a.tabs {
		for _, size := range [][2]int{{1, 1}, {leastWidth, leastHeight}, {80, 24}, {300, 90}} {
			a.show(i)
			a.Update(window(size[0], size[1]))
			for range 2 {
				if text := screentest.Text(a.frame()); size[0] > 1 && !strings.Contains(text, tab.name) {
					t.Errorf("%s at %v:\n%s", tab.name, size, text)
				}
				press(a, "f1")
			}
		}
	}
}

func TestBadOptionsAreRefusedByName(t *testing.T) {
	for want, options := range map[string]Options{"romanised": {Reading: "roman"}, "kitty": {Graphics: "iterm"}, "monochrome": {Theme: "blue"}} {
		if err := options.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v", options, err)
		}
	}
}
