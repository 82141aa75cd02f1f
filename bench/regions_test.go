//go:build bench

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"anuvad/experiments/corpus"
	"anuvad/experiments/photo"
	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
	"anuvad/tui/terminaltest"
)

// photographedRun makes a run whose dev split is the Hindi Visual Genome's training rows that have a photo here.
func photographedRun(t *testing.T, dir, data string) (rows int) {
	direction := corpus.Direction{From: "en", To: "hi"}
	files, _ := filepath.Glob(filepath.Join(data, "vg", "hvg", "*train*"))
	if len(files) != 1 {
		t.Fatalf("want one training file in %s/vg/hvg, not %q", data, files)
	}
	source, err := corpus.Find(files[0], direction)
	runtest.Check(t, err)
	set, err := source.Load(direction)
	runtest.Check(t, err)
	album := photo.Album{}
	runtest.Check(t, album.Add(filepath.Join(data, "vg", "images"), 0))
	set.Rows = slices.DeleteFunc(set.Rows, func(row corpus.Row) bool { return album[row.Image] == "" })
	split := run.Split{Source: set.Sources(), References: set.References(), Output: set.References()[0]}
	for _, row := range set.Rows {
		split.Regions = append(split.Regions, row.Region(album))
	}
	slices.Reverse(split.Output) // so that it is typeset apart from the reference
	r := runtest.Create(t, dir, "photos", "scenes", "data.languages=hi").Runs[0].Run
	runtest.Train(t, r, run.Finished, "done", 20)
	runtest.Check(t, r.WriteSplit(corpus.Dev, direction, split))
	return len(set.Rows)
}

func TestTargetRegions(t *testing.T) {
	data, err := filepath.Abs(os.Getenv("ANUVAD_TEST_DATA"))
	if err != nil || os.Getenv("ANUVAD_TEST_DATA") == "" {
		t.Skip("no ANUVAD_TEST_DATA: this needs real photos")
	}
	dir := t.TempDir()
	rows := photographedRun(t, dir, data)
	for _, graphics := range []string{"sixel", "kitty", "blocks"} {
		command := exec.Command(filepath.Join(os.Getenv("ANUVAD_BIN"), "anuvad"), "--runs", dir, "--graphics", graphics)
		// With an empty cache there is no detector, which the pauses here would otherwise start.
		command.Env = append(os.Environ(), "TERM=xterm-256color", "COLORTERM=truecolor", "TMUX=", "NO_COLOR=", "HF_HUB_CACHE="+t.TempDir())
		term := terminaltest.Start(t, command, terminaltest.Kind{W: 120, H: 36, Sixel: true})
		term.Expect("photos")
		term.Press("6")
		term.Expect("Objects")
		settle(term)
		var times []time.Duration
		var most, all int
		for row := 2; row <= rows; row++ {
			took, size := pressAndRest(term, "j", fmt.Sprintf("· #%d ·", row))
			times, most, all = append(times, took), max(most, size), all+size
		}
		slow := percentile(times, 0.95)
		t.Logf("next of %d photos by %-6s: %.0f ms at the 95th percentile (target under 60), %d kB at most (target under 150); median %.0f ms, mean %d kB",
			len(times), graphics, slow, most/1000, percentile(times, 0.5), all/len(times)/1000)
		if slow >= 60 || most >= 150_000 {
			t.Errorf("the next photo by %s misses its target", graphics)
		}
		term.HangUp()
	}
}

// pressAndRest presses a key, and waits until the screen says a text and is still. It gives the time to the last frame,
// and the bytes of them all.
func pressAndRest(term *terminaltest.Terminal, key, text string) (took time.Duration, size int) {
	select {
	case <-term.Frames():
	default:
	}
	before, _ := term.Received()
	start := time.Now()
	term.Press(key)
	term.Until("says "+text+" and is still", func() bool {
		earlier := size
		select {
		case end := <-term.Frames():
			took = end.Sub(start)
			return false
		case <-time.After(100 * time.Millisecond):
			after, _ := term.Received()
			size = after - before
			return size == earlier && strings.Contains(term.Text(), text)
		}
	})
	return took, size
}
