//go:build bench

package bench

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"anuvad/experiments/analysis/analysistest"
	"anuvad/experiments/run/runtest"
	"anuvad/experiments/textfile"
	"anuvad/tui/terminaltest"
)

func compareSetting(t *testing.T) (program, data string) {
	if os.Getenv("ANUVAD_BIN") == "" || os.Getenv("ANUVAD_TEST_DATA") == "" {
		t.Skip("this needs the program in ANUVAD_BIN and the real corpora in ANUVAD_TEST_DATA")
	}
	return filepath.Join(os.Getenv("ANUVAD_BIN"), "anuvad"), os.Getenv("ANUVAD_TEST_DATA")
}

// TestTargetCompareSummaries runs both commands whole on two published outputs, for the same four summaries. compare-mt
// is at its fastest: it draws no charts, and its bootstrap takes half-size resamples of BLEU alone.
func TestTargetCompareSummaries(t *testing.T) {
	const target = 2
	program, data := compareSetting(t)
	reference := filepath.Join(data, "wat2021/test/test.en")
	a, b := filepath.Join(data, "outputs/ml-en.txt"), filepath.Join(data, "outputs/or-en.txt")
	cpu := func(command *exec.Cmd) time.Duration {
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", command, err, output)
		}
		return command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	}
	ours := cpu(exec.Command(program, "compare", a, b, "--ref", reference, "--tokenize", "none"))
	peer := cpu(exec.Command(cmp.Or(os.Getenv("ANUVAD_PYTHON"), "python3"), "-m", "compare_mt.compare_mt_main", reference, a, b,
		"--compare_scores", "score_type=bleu,bootstrap=1000",
		"--compare_sentence_buckets", "bucket_type=length,statistic_type=score,score_measure=bleu", "--compare_sentence_examples"))
	ratio := peer.Seconds() / ours.Seconds()
	t.Logf("%v of CPU, compare-mt %v: %.0f x (target %d x)", ours, peer, ratio, target)
	if ratio < target {
		t.Fail()
	}
}

// manySentences writes different English-Hindi sentences of news length, each the halves of two real ones, and two
// outputs that lose a quarter of their words to others.
func manySentences(t *testing.T, data string, count int) (arguments []string) {
	pairs, err := textfile.ReadAligned(filepath.Join(data, "wat2021/test/test.en"), filepath.Join(data, "wat2021/test/test.hi"))
	runtest.Check(t, err)
	random, hindi := rand.New(rand.NewPCG(1, 1)), strings.Fields(strings.Join(pairs[1], " "))
	var columns [4][]string
	for range count {
		first, second := random.IntN(len(pairs[0])), random.IntN(len(pairs[0]))
		for k := range columns {
			start, end := strings.Fields(pairs[min(k, 1)][first]), strings.Fields(pairs[min(k, 1)][second])
			words := append(start[:len(start)/2], end[len(end)/2:]...)
			for at := range words {
				if k > 1 && random.IntN(4) == 0 {
					words[at] = hindi[random.IntN(len(hindi))]
				}
			}
			columns[k] = append(columns[k], strings.Join(words, " "))
		}
	}
	dir := t.TempDir()
	file := func(k int) string { return analysistest.File(t, dir, fmt.Sprint("text", k), columns[k]...) }
	return []string{"--source", file(0), "--ref", file(1), file(2), file(3), "--train", filepath.Join(data, "wat2021/train/mkb/en-hi")}
}

func TestTargetCompareScreen(t *testing.T) {
	const sentences, keyTarget, megabytesTarget = 100_000, 16 * time.Millisecond, 200
	program, data := compareSetting(t)
	command := exec.Command(program, append([]string{"compare", "--open", "--runs", t.TempDir()}, manySentences(t, data, sentences)...)...)
	began := time.Now()
	term := terminaltest.Start(t, command, terminaltest.Kind{W: 120, H: 36, Sixel: true})
	term.Patience = 3 * time.Minute
	term.Expect("Opening the comparison") // the screen is alive meanwhile
	term.Expect(fmt.Sprint(sentences, " sentences"))
	t.Logf("opened in %.1f s", time.Since(began).Seconds())

	var waits []time.Duration
	press := func(key string, times int) {
		for range times {
			time.Sleep(40 * time.Millisecond) // a held key
			select {
			case <-term.Frames():
			default:
			}
			pressed := time.Now()
			term.Press(key)
			waits = append(waits, (<-term.Frames()).Sub(pressed))
		}
	}
	press("j", 150)
	press("pgdown", 20)
	press("enter", 1)
	press("n", 30)
	press("h", 1)
	press("s", 1)
	term.Expect("paired bootstrap")
	press("l", 12)
	press("s", 1)
	press("/", 1)
	for _, letter := range "minister" {
		press(string(letter), 1)
	}
	term.Expect(fmt.Sprint(" of ", sentences))

	// A child's rusage would count this process's own memory, from before the exec.
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", term.Process().Pid))
	runtest.Check(t, err)
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes int
	_, err = fmt.Sscan(peak, &kilobytes)
	runtest.Check(t, err)

	slices.Sort(waits)
	slowest, megabytes := waits[len(waits)*99/100], kilobytes>>10
	t.Logf("key to frame: median %v, 99th percentile %v (target %v); peak memory %d MB (target %d)",
		waits[len(waits)/2], slowest, keyTarget, megabytes, megabytesTarget)
	if slowest > keyTarget || megabytes > megabytesTarget {
		t.Fail()
	}
}
