//go:build bench

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"anuvad/experiments/run/runtest"
	"anuvad/tui/terminaltest"
)

// An errand is one use of the program, from its start to its exit.
type errand struct {
	name      string
	arguments []string
	do        func(*testing.T, *exec.Cmd)
}

// typed is a command, which must print what is wanted.
func typed(name, wanted string, arguments ...string) errand {
	return errand{name, arguments, func(t *testing.T, command *exec.Cmd) {
		if output, err := command.CombinedOutput(); err != nil || !strings.Contains(string(output), wanted) {
			t.Fatalf("%s ended with %v, and should say %q:\n%.2000s", name, err, wanted, output)
		}
	}}
}

// visited opens the workbench, uses it and quits.
func visited(name string, use func(*terminaltest.Terminal)) errand {
	return errand{name, nil, func(t *testing.T, command *exec.Cmd) {
		term := openWorkbench(t, command)
		use(term)
		term.Press("ctrl+c")
		term.Wait()
	}}
}

// openWorkbench waits until a finished run is listed.
func openWorkbench(t *testing.T, command *exec.Cmd) *terminaltest.Terminal {
	command.Env = append(os.Environ(), "TERM=xterm-256color", "COLORTERM=truecolor", "TMUX=", "NO_COLOR=")
	term := terminaltest.Start(t, command, terminaltest.Kind{W: 120, H: 36, Sixel: true})
	term.Patience = time.Minute
	term.Expect("finished")
	return term
}

// usage counts the engine too, where the program starts one.
type usage struct {
	wall, cpu time.Duration
	peakKB    int64
}

func (u usage) String() string {
	return fmt.Sprintf("%6.2f s %6.2f s of CPU %5d MB", u.wall.Seconds(), u.cpu.Seconds(), u.peakKB>>10)
}

// A meter is the path of testdata/spent, once built.
type meter string

func newMeter(t *testing.T) meter {
	path := filepath.Join(t.TempDir(), "spent")
	build := exec.Command("go", "build", "-o", path, "./testdata/spent")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	measured(t, build)
	return meter(path)
}

func (m meter) measure(t *testing.T, e errand) (u usage) {
	report := filepath.Join(t.TempDir(), "report")
	began := time.Now()
	e.do(t, exec.Command(string(m), append([]string{report}, anuvadCommand(e.arguments...).Args...)...))
	u.wall = time.Since(began)
	figures, err := os.ReadFile(report)
	runtest.Check(t, err)
	_, err = fmt.Sscan(string(figures), &u.cpu, &u.peakKB)
	runtest.Check(t, err)
	return u
}

// tenfold runs the errands that prepare gives for a size, and for ten times that, each with its own runs and cache.
func (m meter) tenfold(t *testing.T, unit string, small int, prepare func(t *testing.T, runsDir string, size int) []errand) {
	const mostGrowth, tooQuickToTime = 15, 30 * time.Millisecond
	t.Run(unit, func(t *testing.T) {
		var errands []errand
		var spent [2][]usage
		for i, size := range []int{small, 10 * small} {
			runsDir := t.TempDir()
			t.Setenv("ANUVAD_RUNS", runsDir)
			t.Setenv("XDG_CACHE_HOME", t.TempDir())
			errands = prepare(t, runsDir, size)
			for _, e := range errands {
				spent[i] = append(spent[i], m.measure(t, e))
			}
		}
		t.Logf("%d and %d %s; the CPU time may grow %d times", small, 10*small, unit, mostGrowth)
		for k, e := range errands {
			growth := spent[1][k].cpu.Seconds() / max(spent[0][k].cpu, tooQuickToTime).Seconds()
			if t.Logf("%-28s %v | %v | %4.1f times", e.name, spent[0][k], spent[1][k], growth); growth > mostGrowth {
				t.Errorf("%s does not take linear time", e.name)
			}
		}
	})
}
