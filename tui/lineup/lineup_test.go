package lineup

import (
	"slices"
	"testing"

	"anuvad/experiments/run"
	"anuvad/tui/screen"
)

func symbolsOf(l *Lineup) string {
	var shown []rune
	for _, member := range l.Members {
		shown = append(shown, member.Symbol())
	}
	return string(shown)
}

func TestARunKeepsItsColourWhileOthersComeAndGo(t *testing.T) {
	l := New(&screen.Host{}, func() {})
	for _, step := range []struct {
		dirs []string
		want string
	}{
		{[]string{"a", "b", "c"}, "●▲■"},
		{[]string{"c"}, "■"},
		{[]string{"b", "c"}, "▲■"},
		{[]string{"d", "c", "b", "a", "d"}, "●■▲◆"},
	} {
		if l.Set(step.dirs); symbolsOf(l) != step.want {
			t.Fatalf("%v have %s, want %s", step.dirs, symbolsOf(l), step.want)
		}
	}
}

func TestItStartsFromThePreferredRunThenFollowsTheUser(t *testing.T) {
	host := &screen.Host{Runs: make([]screen.Run, 2)}
	host.Runs[0].Dir, host.Runs[1].Dir, host.Runs[1].Status.State = "newest", "live", run.Running
	l := New(host, func() {})
	show := func(want ...string) {
		t.Helper()
		if l.Update(screen.Shown{}, func(s run.Status) bool { return s.State == run.Running }); !slices.Equal(l.Dirs(), want) {
			t.Fatalf("shows %v, want %v", l.Dirs(), want)
		}
	}
	show("live")
	host.Current = []string{"newest", "live"}
	show("newest", "live")
	host.Current = []string{"live"} // pointing at a member does not undo an overlay
	show("newest", "live")
}
