//go:build bench

package bench

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"anuvad/experiments/corpus"
	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
	"anuvad/experiments/table/tabletest"
	"anuvad/tui/terminaltest"
)

// busyFolder holds 200 runs. "long" has a million events, the two of "large" have 100,000 sentences each, and the
// job that it returns has just begun "live".
func busyFolder(t *testing.T, dir string) *run.Job {
	create := func(name string, sets ...string) []run.Entry {
		return runtest.Create(t, dir, name, "scenes", append(sets, "data.languages=hi")...).Runs
	}
	for i := range 196 {
		runtest.Train(t, create(fmt.Sprint("run-", i))[0].Run, run.Finished, "done", 10, float64(i%40))
	}
	for i, entry := range create("large", "model.layers=1,2") {
		runtest.Train(t, entry.Run, run.Finished, "done", 10, 20)
		tabletest.Write(t, entry.Run, corpus.Dev, corpus.Direction{From: "en", To: "hi"}, 100_000, 0.3+0.1*float64(i))
	}
	long := runtest.Claim(t, create("long")[0].Run)
	for step := 1; step <= 1_000_000; step++ {
		logStep(t, long, step)
	}
	runtest.Check(t, long.Finish(run.Finished, "done"))
	live := runtest.Claim(t, create("live")[0].Run)
	t.Cleanup(func() { runtest.Check(t, live.Finish(run.Stopped, "done")) })
	return live
}

func logStep(t *testing.T, job *run.Job, step int) {
	x, noise := float64(step), 1+rand.Float64()/10
	runtest.Check(t, job.Log(run.Event{Kind: run.StepEvent, Point: run.Point{
		Step: step, Epoch: x / runtest.StepsPerEpoch, Elapsed: x, TrainPerplexity: noise * (2 + 90/math.Sqrt(x)),
		LearningRate: 5e-4, TokensPerS: 9000 * noise, MemoryMB: 412,
	}}))
}

func TestTargetWorkbench(t *testing.T) {
	if os.Getenv("ANUVAD_BIN") == "" {
		t.Fatal("set ANUVAD_BIN to the folder with anuvad, as make bench does")
	}
	dir := tabletest.Isolate(t)
	live := busyFolder(t, dir)
	under := func(what string, got, target float64, unit string) {
		t.Logf("%-42s %7.2f %-4s (target under %g)", what, got, unit, target)
		if got >= target {
			t.Errorf("%s misses its target", what)
		}
	}
	open := func() *terminaltest.Terminal {
		command := exec.Command(filepath.Join(os.Getenv("ANUVAD_BIN"), "anuvad"), "--runs", dir)
		command.Env = append(os.Environ(), "TERM=xterm-256color", "COLORTERM=truecolor", "TMUX=", "NO_COLOR=")
		term := terminaltest.Start(t, command, terminaltest.Kind{W: 120, H: 36, Sixel: true})
		term.Patience = time.Minute
		return term
	}

	var starts []time.Duration
	for range 5 {
		start, term := time.Now(), open()
		for !strings.Contains(term.Text(), "live") && time.Since(start) < term.Patience {
			time.Sleep(2 * time.Millisecond)
		}
		starts = append(starts, time.Since(start))
		term.HangUp()
	}
	under("first frame with the runs, median", percentile(starts, 0.5), 100, "ms")

	term := open()
	term.Expect("live", "R typeset")
	visit := func(name string, keys ...string) {
		term.Press("1", "/", "ctrl+u")
		term.Type(name + "\r")
		term.Press("g")
		term.Press(keys...)
	}
	keys := func(where string, presses ...string) {
		under("key to frame, 99th percentile: "+where, percentile(answerTimes(t, term, presses), 0.99), 16, "ms")
	}
	times := func(n int, keys ...string) []string { return slices.Repeat(keys, n) }

	under("idle on Runs", idleShare(t, term), 1, "%")
	keys("Runs", slices.Concat(times(150, "j"), times(150, "k"))...)

	visit("long", "enter")
	term.Expect("1000000")
	thereAndBack := slices.Concat(times(5, "left"), times(5, "right"))
	keys("Curves", slices.Concat(times(2, "left"), times(12, thereAndBack...), times(20, "+", "x", "-", "y", "s"), times(25, "j", "k"))...)

	visit("large", "j", " ", " ", "c")
	term.Until("shows sentences", func() bool { _, pictures := term.Received(); return pictures > 0 })
	keys("Compare", slices.Concat(times(200, "j"), times(50, "pgdown"), times(50, "k"))...)
	under("idle on Compare", idleShare(t, term), 1, "%")

	const seconds = 10
	for step := 1; step <= 30; step++ {
		logStep(t, live, step)
	}
	runtest.Validate(t, live, 3, 20, true)
	visit("large", "j", " ", " ") // unmarks them
	visit("live", "enter")
	term.Expect("Perplexity")
	settle(term)
	before, _ := term.Received()
	for step := range seconds { // a young run is the worst case: every step moves the whole curve
		logStep(t, live, 31+step)
		time.Sleep(time.Second)
	}
	after, _ := term.Received()
	if after == before {
		t.Error("the curves did not follow the run")
	}
	under("sent while watching a run", float64(after-before)/seconds/1000, 5, "kB/s")
	under("peak memory", procFigure(t, fmt.Sprintf("/proc/%d/status", term.Process().Pid), "VmHWM:")*1024/1e6, 200, "MB")
}

// settle waits until the terminal has had nothing for a while.
func settle(term *terminaltest.Terminal) {
	term.Until("is still", func() bool {
		before, _ := term.Received()
		time.Sleep(700 * time.Millisecond)
		after, _ := term.Received()
		return after == before
	})
}

// answerTimes presses each key at the pace of a held key, and times it until the last byte of its frame.
func answerTimes(t *testing.T, term *terminaltest.Terminal, keys []string) (times []time.Duration) {
	settle(term)
	for _, key := range keys {
		select {
		case <-term.Frames():
		default:
		}
		start := time.Now()
		term.Press(key)
		select {
		case end := <-term.Frames():
			times = append(times, end.Sub(start))
		case <-time.After(time.Second):
			t.Fatalf("%s changed nothing:\n%s", key, term.Text())
		}
		time.Sleep(25 * time.Millisecond)
	}
	return times
}

func percentile(times []time.Duration, share float64) float64 {
	slices.Sort(times)
	return times[int(math.Ceil(share*float64(len(times))))-1].Seconds() * 1000
}

// idleShare is the percentage of a core that the program uses while nobody touches it.
func idleShare(t *testing.T, term *terminaltest.Terminal) float64 {
	const span = 10 * time.Second
	used := func() (nanoseconds float64) {
		threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", term.Process().Pid))
		for _, thread := range threads {
			nanoseconds += procFigure(t, thread, "")
		}
		if nanoseconds == 0 {
			t.Fatal("this kernel does not count threads' time")
		}
		return nanoseconds
	}
	settle(term)
	before := used()
	time.Sleep(span)
	return 100 * (used() - before) / float64(span)
}

// procFigure reads the number that follows a label in a file of /proc.
func procFigure(t *testing.T, path, label string) (figure float64) {
	text, err := os.ReadFile(path)
	runtest.Check(t, err)
	_, rest, _ := strings.Cut(string(text), label)
	_, err = fmt.Sscan(rest, &figure)
	runtest.Check(t, err)
	return figure
}
