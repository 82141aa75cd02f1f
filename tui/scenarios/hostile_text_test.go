package scenarios

import (
	"os"
	"path/filepath"
	"strings"

	"charm.land/cvt"

	"anuvad/experiments/analysis/analysistest"
	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
	"anuvad/tui/terminaltest"
)

const leaveScreen = "\x1b[?1049l\x1b[2J"

// Escape sequences in a file, or in its name, are shown and never obeyed.
func hostileText(u *user) {
	term := u.compareLines("out"+leaveScreen+"put", "before "+leaveScreen+" \u202eafter\n", "before and after\n")
	term.Expect("1 Runs", "before and after")
	u.expectShownOnly(term, "before ")
	u.quit(term)
}

// So are those in a run's name, notice, log and outputs, on every screen.
func hostileRun(u *user) {
	const hostile = leaveScreen + "\u202e"
	made := analysistest.Run(u, u.runs, "name", analysistest.Errors{1: "output" + hostile}, "data.languages=hi", "notice=notice"+hostile)
	runtest.Check(u, made.Mark(run.Stopped, "reason"+hostile))
	runtest.Check(u, os.WriteFile(made.LogPath(), []byte("log"+hostile+"\n"), 0o644))
	runtest.Check(u, os.Rename(made.Dir, filepath.Join(u.runs, "name"+hostile)))
	u.terminal = terminaltest.Kind{W: 160, H: 50}
	term := u.open()
	for _, step := range [][2]string{{"1", "reason"}, {"L", "log"}, {"esc", "reason"}, {"2", "name"}, {"3", "notice"}, {"4", "output"}, {"5", "name"}, {"esc", "name"}, {"6", "output"}} {
		term.Press(step[0])
		u.expectShownOnly(term, step[1])
	}
	u.quit(term)
}

// expectShownOnly waits for leaveScreen to show after a word.
func (u *user) expectShownOnly(term *terminaltest.Terminal, word string) {
	u.Helper()
	term.Expect(word + "\ufffd[?1049l")
	term.Look(func(e *cvt.Emulator) {
		if !e.IsAltScreen() || strings.Contains(e.String(), "\u202e") {
			u.Errorf("the text after %q acted on the terminal", word)
		}
	})
}
