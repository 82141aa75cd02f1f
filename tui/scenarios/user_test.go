// Package scenarios drives the real program in a terminal, one story to a file.
package scenarios

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
	"anuvad/tui/terminaltest"
)

var scenarios = []struct {
	name string
	play func(*user)
}{
	{"TrainDisconnectTranslate", trainDisconnectTranslate},
	{"WorstLoss", worstLoss},
	{"DeadEngine", deadEngine},
	{"Reading", reading},
	{"Habits", habits},
	{"Regions", regions},
	{"HostileText", hostileText},
	{"HostileRun", hostileRun},
}

func TestScenarios(t *testing.T) { playAll(t, func(*testing.T) link { return direct }) }

func playAll(t *testing.T, connect func(*testing.T) link) {
	for _, scenario := range scenarios {
		t.Run(scenario.name, func(t *testing.T) {
			u := newUser(t)
			u.link = connect(t)
			scenario.play(u)
		})
	}
}

// link gives the command that reaches a program, which it must run with exactly these variables added.
type link func(env, argv []string) *exec.Cmd

func direct(env, argv []string) *exec.Cmd {
	command := exec.Command(argv[0], argv[1:]...)
	command.Env = append([]string{"PATH=" + os.Getenv("PATH"), "TERM=xterm-256color", "LANG=C.UTF-8"}, env...)
	return command
}

// user has a folder of runs and a home of their own.
type user struct {
	*testing.T
	link          link
	program, runs string
	env           []string
	terminal      terminaltest.Kind
}

func newUser(t *testing.T) *user {
	if os.Getenv("ANUVAD_BIN") == "" {
		t.Skip("no ANUVAD_BIN: set it to a folder with both programs, as make test does")
	}
	home := t.TempDir()
	u := &user{T: t, link: direct, program: filepath.Join(os.Getenv("ANUVAD_BIN"), "anuvad"), runs: filepath.Join(home, "runs")}
	u.env = []string{"HOME=" + home, "ANUVAD_RUNS=" + u.runs, "ANUVAD_LOCKS=" + filepath.Join(home, "locks"), "CUDA_VISIBLE_DEVICES="}
	if libraries := os.Getenv("LD_LIBRARY_PATH"); libraries != "" {
		u.env = append(u.env, "LD_LIBRARY_PATH="+libraries)
	}
	return u
}

// open runs anuvad in a new terminal.
func (u *user) open(args ...string) *terminaltest.Terminal {
	term := terminaltest.Start(u.T, u.link(u.env, slices.Concat([]string{u.program}, args)), u.terminal)
	term.Patience = 25 * time.Second // for a very busy machine
	return term
}

// ask runs a command with no terminal, and returns what it prints.
func (u *user) ask(input string, args ...string) string {
	u.Helper()
	var complaint strings.Builder
	command := direct(u.env, slices.Concat([]string{u.program}, args))
	command.Stdin, command.Stderr = strings.NewReader(input), &complaint
	output, err := command.Output()
	if err != nil {
		u.Fatalf("anuvad %q: %v\n%s", args, err, &complaint)
	}
	return strings.TrimSpace(string(output))
}

// write makes a file in a new folder, and returns its path.
func (u *user) write(name, content string) string {
	path := filepath.Join(u.TempDir(), name)
	runtest.Check(u, os.WriteFile(path, []byte(content), 0o755))
	return path
}

// withModel makes a finished run whose checkpoint only a stand-in engine would take.
func (u *user) withModel(name string) run.Run {
	made := runtest.Create(u, u.runs, name, "scenes", "data.languages=hi").Runs[0].Run
	runtest.Train(u, made, run.Finished, "done", 10, 20, 30)
	runtest.Check(u, os.WriteFile(made.BestPath(), nil, 0o644))
	return made
}

// quit leaves the workbench, which must end well.
func (u *user) quit(term *terminaltest.Terminal) {
	u.Helper()
	if term.Press("ctrl+c"); term.Wait() != 0 {
		u.Errorf("it ended with status %d:\n%s", term.Wait(), term.Text())
	}
}
