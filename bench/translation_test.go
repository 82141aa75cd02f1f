//go:build bench

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"anuvad/experiments/client"
	"anuvad/experiments/corpus"
	"anuvad/experiments/indic"
	"anuvad/experiments/messages"
	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
)

// eachTranslator gives the paper's model for each of three languages, with the English of all its held-out splits.
func eachTranslator(t *testing.T, test func(t *testing.T, model client.Model, lines []string)) {
	for _, genome := range []struct{ folder, language string }{{"hvg", "hi"}, {"mvg", "ml"}, {"bvg", "bn"}} {
		t.Run(genome.language, func(t *testing.T) {
			useBuiltEngine(t)
			model := client.Model{Direction: corpus.Direction{From: "en", To: genome.language},
				Run: cachedRun(t, genome.folder, realData(t, "vg", genome.folder), "train.max_epochs=5")}
			var lines []string
			for _, name := range model.Run.Splits() {
				split, err := model.Run.ReadSplit(name, model.Direction)
				runtest.Check(t, err)
				lines = append(lines, split.Source...)
			}
			test(t, model, lines)
		})
	}
}

// likeCTranslate2 copies a run, with the recipe under which both programs give the same output. CTranslate2 has no
// bf16 on a CPU. With a length penalty it ends a beam sooner than we do, and picks another output for some lines.
func likeCTranslate2(t *testing.T, r run.Run) run.Run {
	dir := filepath.Join(t.TempDir(), r.Name)
	runtest.Check(t, os.CopyFS(dir, os.DirFS(r.Dir)))
	copied, err := run.Open(dir)
	runtest.Check(t, err)
	text, err := os.ReadFile(copied.RecipePath())
	runtest.Check(t, err)
	// `resume --set` would refuse to change the precision of a finished run.
	for key, value := range map[string]string{"precision": `"fp32"`, "length_penalty": "0.0"} {
		setting := regexp.MustCompile(`(?m)^` + key + ` = .*$`)
		if !setting.Match(text) {
			t.Fatalf("%s lacks %s", r.RecipePath(), key)
		}
		text = setting.ReplaceAll(text, []byte(key+" = "+value))
	}
	runtest.Check(t, os.WriteFile(copied.RecipePath(), text, 0o600))
	return copied
}

// childPeakMB is the peak memory of this process's one child.
func childPeakMB(t *testing.T) float64 {
	lists, err := filepath.Glob("/proc/self/task/*/children")
	runtest.Check(t, err)
	var children []string
	for _, list := range lists {
		pids, _ := os.ReadFile(list) // a thread may have ended
		children = append(children, strings.Fields(string(pids))...)
	}
	if len(children) != 1 {
		t.Fatalf("the engine should be the one child, but there are %v", children)
	}
	return procFigure(t, "/proc/"+children[0]+"/status", "VmHWM:") / 1024
}

// translateFile does what `anuvad translate` does with a file: once to warm the engine, then for at least that long.
func translateFile(t *testing.T, model client.Model, path string, least time.Duration) (s sample, output []string) {
	engine := client.New("cpu")
	defer engine.Close()
	pass := func() {
		file, err := os.Open(path)
		runtest.Check(t, err)
		defer file.Close()
		output = nil
		runtest.Check(t, engine.Stream(t.Context(), model, file, path, func(_ []string, translations []messages.Translation) error {
			for _, translation := range translations {
				output = append(output, translation.Text)
			}
			return nil
		}))
	}
	pass()
	lines, began := 0, time.Now()
	for ; lines == 0 || time.Since(began) < least; lines += len(output) {
		pass()
	}
	return sample{Rate: float64(lines) / time.Since(began).Seconds(), PeakMB: childPeakMB(t)}, output
}

func TestTargetTranslatingAFile(t *testing.T) {
	const peer = "CTranslate2"
	eachTranslator(t, func(t *testing.T, model client.Model, lines []string) {
		model.Run, lines = likeCTranslate2(t, model.Run), lines[:sized(len(lines), 300)]
		input, least := linesFile(t, lines), time.Duration(sized(2, 0))*time.Second
		converted := convertForCTranslate2(t, model.Run)
		for _, model.Beam = range []int{1, 5} {
			t.Run(fmt.Sprint("beam ", model.Beam), func(t *testing.T) {
				var ours, theirs []string
				best := converted.tuned(t, input, model.Beam)
				alternate(t, fmt.Sprintf("lines a second, of a file of %d", len(lines)), sized(3, 1),
					side{anuvad, anuvad, func() (s sample) { s, ours = translateFile(t, model, input, least); return s }},
					side{"ctranslate2", peer, func() (s sample) { s, theirs = best.translate(t, input, model.Beam, least); return s }},
				).require(t, 2, peer)
				same := 0
				for i := range lines {
					if indic.Unify(ours[i]) == indic.Unify(theirs[i]) {
						same++
					}
				}
				if t.Logf("%d of %d translations are the same (at least 99%% must be)", same, len(lines)); 100*same < 99*len(lines) {
					t.Error("the two sides did different work")
				}
			})
		}
	})
}

// Each sentence is asked for as the Translate screen asks, in the precision that the engine chooses.
func TestTargetOneTypedSentence(t *testing.T) {
	const target = 15 * time.Millisecond
	eachTranslator(t, func(t *testing.T, model client.Model, lines []string) {
		engine := client.New("cpu")
		defer engine.Close()
		ask := func(line string) time.Duration {
			began := time.Now()
			answers, err := engine.Translate(t.Context(), messages.Request{
				Run: model.Run.Dir, From: model.Direction.From, To: model.Direction.To, Lines: []string{line}, Explain: true})
			if err != nil || len(answers[0].Words) == 0 {
				t.Fatal(line, answers, err)
			}
			return time.Since(began)
		}
		ask(lines[0])
		var waits []time.Duration
		for some := range slices.Chunk(lines, len(lines)/sized(500, 20)) {
			waits = append(waits, ask(some[len(some)-1]))
		}
		slices.Sort(waits)
		slow := waits[len(waits)*99/100]
		t.Logf("%d sentences on %s: median %v, 99th percentile %v (target %v), slowest %v; peak %.0f MB",
			len(waits), machine(), waits[len(waits)/2], slow, target, slices.Max(waits), childPeakMB(t))
		if slow > target {
			t.Error("missed")
		}
	})
}
