package scenarios

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"charm.land/cvt"

	"anuvad/experiments/run/runtest"
	"anuvad/tui/terminaltest"
)

func TestTerminalIsRestoredHoweverItEnds(t *testing.T) {
	for _, signal := range []syscall.Signal{0, syscall.SIGINT, syscall.SIGTERM, syscall.SIGQUIT, syscall.SIGHUP} {
		u := newUser(t)
		const script = `before=$(stty -g); sh -c 'echo $$ >"$HOME/pid"; exec "$0"' "$0"; [ "$before" = "$(stty -g)" ] && echo same settings`
		term := terminaltest.Start(t, direct(u.env, []string{"sh", "-c", script, u.program}), u.terminal)
		term.Expect("1 Runs")
		if signal == 0 {
			term.Press("q")
		} else {
			text, err := os.ReadFile(filepath.Join(u.runs, "..", "pid"))
			runtest.Check(t, err)
			pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
			runtest.Check(t, err)
			runtest.Check(t, syscall.Kill(pid, signal))
		}
		term.Wait()
		if text := strings.TrimSpace(term.Text()); text != "same settings" {
			t.Errorf("after %v the terminal says %q", signal, text)
		}
		term.Look(func(e *cvt.Emulator) {
			if e.IsAltScreen() || e.CursorHidden() {
				t.Errorf("after %v the screen or the cursor is not given back", signal)
			}
		})
	}
}

func TestSuspendAndReturn(t *testing.T) {
	u := newUser(t)
	term := terminaltest.Start(t, direct(append(u.env, "PS1=shell>"), []string{"sh", "-i"}), u.terminal)
	term.Type(quote(u.program) + "\r")
	term.Expect("1 Runs")
	term.Press("ctrl+z")
	term.ExpectMatch(`(?s)Stopped.*shell>`)
	term.Type("fg\r")
	term.Expect("1 Runs")
	term.Press("q")
	term.ExpectMatch(`(?s)fg.*shell>`)
}

// quote makes one word for a shell.
func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
