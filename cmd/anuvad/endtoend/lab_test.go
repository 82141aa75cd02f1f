// Package endtoend tests the commands with the real programs, on tiny models of the built-in scenes.
package endtoend

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
)

// patience is for a very busy machine: no test should come near it.
const patience = 3 * time.Minute

// lab is a user's folder of runs, with device locks of its own.
type lab struct {
	*testing.T
	program, runs string
	env           []string
}

func newLab(t *testing.T) *lab {
	if os.Getenv("ANUVAD_BIN") == "" {
		t.Skip("needs ANUVAD_BIN, a folder with anuvad and anuvad-engine; make test sets it")
	}
	t.Parallel()
	l := &lab{T: t, program: filepath.Join(os.Getenv("ANUVAD_BIN"), "anuvad"), runs: filepath.Join(t.TempDir(), "my runs")}
	l.env = []string{"ANUVAD_ENGINE=", "ANUVAD_RUNS=" + l.runs, "ANUVAD_LOCKS=" + t.TempDir(), "CUDA_VISIBLE_DEVICES="}
	t.Cleanup(l.stopAll)
	return l
}

func (l *lab) useRuns(dir string) { l.runs, l.env = dir, append(l.env, "ANUVAD_RUNS="+dir) }

func (l *lab) stopAll() {
	groups, _ := run.Groups(l.runs)
	for _, group := range groups {
		if group.Summary().State.Active() {
			l.anuvad(0, "stop", group.Dir)
		}
	}
}

// train is the command that trains a recipe in about a second, with further settings.
func train(recipe, name string, sets ...string) []string {
	args := []string{"train", recipe, "--name", name, "--device", "cpu"}
	tiny := []string{
		"data.languages=hi", "vocabulary.size=400", "model.layers=1", "model.width=32", "model.heads=2", "model.feed_forward=64",
		"train.threads=1", "train.batch_sentences=32", "train.learning_rate=5e-3", "train.max_epochs=0", "train.patience=0",
		"train.max_steps=40", "train.validate_every=20", "decode.max_pieces=30",
	}
	for _, set := range slices.Concat(tiny, sets) {
		args = append(args, "--set", set)
	}
	return args
}

// endless keeps a run going until the test stops it.
const endless = "train.max_steps=1000000"

// process is a command under way.
type process struct {
	*exec.Cmd
	t              *testing.T
	stdout, stderr bytes.Buffer
}

// start runs anuvad in a process group of its own, as a shell does.
func (l *lab) start(input string, args ...string) *process {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	l.Cleanup(cancel)
	p := &process{Cmd: exec.CommandContext(ctx, l.program, args...), t: l.T}
	p.Env, p.SysProcAttr = append(os.Environ(), l.env...), &syscall.SysProcAttr{Setpgid: true}
	p.Stdin, p.Stdout, p.Stderr = strings.NewReader(input), &p.stdout, &p.stderr
	runtest.Check(l, p.Start())
	return p
}

// signal reaches the whole group, as one from a terminal does.
func (p *process) signal(signal syscall.Signal) {
	runtest.Check(p.t, syscall.Kill(-p.Process.Pid, signal))
}

// exits waits for an exit status, where -1 is death by a signal.
func (p *process) exits(status int) *process {
	p.t.Helper()
	if err := p.Wait(); p.ProcessState.ExitCode() != status {
		p.t.Fatalf("%q ended with %v, want status %d\n%s%s", p.Args[1:], err, status, &p.stdout, &p.stderr)
	}
	return p
}

func (p *process) says(wanted ...string) *process {
	p.t.Helper()
	for _, want := range wanted {
		if !strings.Contains(p.stdout.String()+p.stderr.String(), want) {
			p.t.Errorf("%q did not say %q\n%s%s", p.Args[1:], want, &p.stdout, &p.stderr)
		}
	}
	return p
}

func (p *process) decode(into any) {
	p.t.Helper()
	runtest.Check(p.t, json.Unmarshal(p.stdout.Bytes(), into))
}

func (p *process) lines() []string {
	return strings.Split(strings.TrimSuffix(p.stdout.String(), "\n"), "\n")
}

func (l *lab) anuvad(status int, args ...string) *process {
	l.Helper()
	return l.start("", args...).exits(status)
}

func (l *lab) find(name string) run.Group {
	l.Helper()
	group, err := run.Find(l.runs, name)
	runtest.Check(l, err)
	return group
}

func (l *lab) until(what string, holds func() bool) {
	l.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			l.Fatalf("gave up waiting until %s", what)
		}
	}
}

// await returns the first run of that name or experiment to meet a condition.
func (l *lab) await(name string, meets func(run.Entry) bool) (entry run.Entry) {
	l.Helper()
	l.until(name+" is as the test needs it", func() bool {
		group, _ := run.Find(l.runs, name)
		i := slices.IndexFunc(group.Runs, meets)
		if i >= 0 {
			entry = group.Runs[i]
		}
		return i >= 0
	})
	return entry
}

func (l *lab) awaitEnd(name string) {
	l.Helper()
	l.until(name+" has ended", func() bool { return !l.find(name).Summary().State.Active() })
}

func isTraining(e run.Entry) bool { return e.Status.State == run.Running && e.HasModel() }

func (l *lab) read(path string) []byte {
	l.Helper()
	content, err := os.ReadFile(path)
	runtest.Check(l, err)
	return content
}

// tensors is a safetensors file without its header, which holds the time that training took.
func (l *lab) tensors(path string) []byte {
	content := l.read(path)
	return content[8+binary.LittleEndian.Uint64(content):]
}

// wantSame checks that two groups hold the same weights, optimiser states and outputs, bit for bit.
func (l *lab) wantSame(a, b run.Group) {
	l.Helper()
	for i, x := range a.Runs {
		y := b.Runs[i]
		if !bytes.Equal(l.tensors(x.BestPath()), l.tensors(y.BestPath())) || !bytes.Equal(l.tensors(x.LatestPath()), l.tensors(y.LatestPath())) {
			l.Errorf("the checkpoints of %s and %s differ", x.Name, y.Name)
		}
		for _, d := range x.SplitDirections("test") {
			if !bytes.Equal(l.read(x.OutputPath("test", d)), l.read(y.OutputPath("test", d))) {
				l.Errorf("the %s outputs of %s and %s differ", d, x.Name, y.Name)
			}
		}
	}
}

// wantSameCurves checks that two groups' logs give the same validations, each once.
func (l *lab) wantSameCurves(a, b string) {
	l.Helper()
	curves := func(name string) (points []string) {
		for _, entry := range l.find(name).Runs {
			history, err := entry.History()
			runtest.Check(l, err)
			for _, e := range history.Epochs {
				points = append(points, fmt.Sprintln(e.Step, e.TrainPerplexity, e.DevPerplexity, e.DevBLEU, e.Best))
			}
		}
		return points
	}
	if x, y := curves(a), curves(b); len(x) == 0 || !slices.Equal(x, y) {
		l.Errorf("the validations of %s are\n%s\nand those of %s are\n%s", a, x, b, y)
	}
}
