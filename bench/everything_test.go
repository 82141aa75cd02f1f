//go:build bench

package bench

import (
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"anuvad/experiments/analysis/analysistest"
	"anuvad/experiments/corpus"
	"anuvad/experiments/hub"
	"anuvad/experiments/photo"
	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
	"anuvad/experiments/scenes"
	"anuvad/experiments/table/tabletest"
	"anuvad/experiments/textfile"
	"anuvad/tui/terminaltest"
)

// TestTargetEveryCommandAndScreen leaves training and `export model` to the tests that race them against peers.
func TestTargetEveryCommandAndScreen(t *testing.T) {
	useBuiltEngine(t)
	t.Setenv("ANUVAD_LOCKS", t.TempDir())
	t.Log(machine())
	m := newMeter(t)
	m.tenfold(t, "runs", 50, onManyRuns)
	m.tenfold(t, "events", 100_000, onALongLog)
	m.tenfold(t, "pairs", 50_000, onALargeCorpus)
	m.tenfold(t, "sentences", 10_000, onALargeTestSet)
	m.tenfold(t, "lines", 1_000, onTextToTranslate)
	t.Run("keys", keysInTableAndTranslate)
	encoder, err := hub.Fetch(t.Context(), "microsoft/resnet-50", hub.ModelFiles, hub.Options{})
	runtest.Check(t, err)
	t.Setenv("HF_HUB_CACHE", filepath.Join(encoder, "..", "..", "..")) // or it would move with XDG_CACHE_HOME
	m.tenfold(t, "photos", 1, onPhotos)
}

func onManyRuns(t *testing.T, runsDir string, count int) []errand {
	var seeds []string
	for seed := range count {
		seeds = append(seeds, fmt.Sprint(seed+1))
	}
	sweep := "seed=" + strings.Join(seeds, ",")
	for i, entry := range runtest.Create(t, runsDir, "seeds", "scenes", "data.languages=hi", sweep).Runs {
		runtest.Train(t, entry.Run, run.Finished, "done", 10, 20)
		tabletest.Finish(t, entry, 0.3+float64(i)/1e4, 0.3)
	}
	last := fmt.Sprint("seeds/seed-", count)
	return []errand{
		typed("doctor", "libtorch", "doctor"),
		typed("train --dry-run", fmt.Sprint(count, " runs"), "train", "scenes", "--set", sweep, "--dry-run"),
		typed("runs", last, "runs"),
		typed("runs --json", last, "runs", "--json"),
		typed("runs --diff", "seed", "runs", "--diff", "seeds/seed-1", last),
		typed("completing a name", last, "__complete", "stop", "seeds/"),
		typed("stop", "Nothing to stop", "stop", "seeds"),
		typed("resume", "Nothing to start", "resume", "seeds"),
		typed("table", "en-hi", "table", "seeds"),
		typed("compare", "BLEU", "compare", "seeds"),
		visited("Runs", func(*terminaltest.Terminal) {}),
		visited("Curves", pressing("enter", "dev BLEU")),
		visited("Table", pressing("t", "95%")),
	}
}

func pressing(key, wanted string) func(*terminaltest.Terminal) {
	return func(term *terminaltest.Terminal) {
		term.Press(key)
		term.Expect(wanted)
	}
}

func onALongLog(t *testing.T, runsDir string, events int) []errand {
	job := runtest.Claim(t, runtest.Create(t, runsDir, "long", "scenes", "data.languages=hi").Runs[0].Run)
	for step := 1; step <= events; step++ {
		if logStep(t, job, step); step%1000 == 0 {
			runtest.Validate(t, job, step/runtest.StepsPerEpoch, 20, true)
		}
	}
	runtest.Check(t, job.Finish(run.Finished, "the very end"))
	return []errand{
		typed("runs", "long", "runs"),
		typed("export csv", "Wrote", "export", "csv", "long", "-o", filepath.Join(t.TempDir(), "csv")),
		typed("export svg", "Wrote", "export", "svg", "long", "-o", filepath.Join(t.TempDir(), "svg")),
		typed("export tensorboard", "Wrote", "export", "tensorboard", "long", "-o", t.TempDir()),
		visited("Runs, the log", func(term *terminaltest.Terminal) {
			term.Press("L")
			term.ExpectMatch(`(?s)Log of long.*BLEU.*the very end`)
		}),
		visited("Curves", func(term *terminaltest.Terminal) {
			term.Press("enter")
			term.ExpectMatch(fmt.Sprintf(`\S +%d +\d+d`, events))
		}),
	}
}

func onALargeCorpus(t *testing.T, runsDir string, pairs int) []errand {
	data := newsCorpus(t, pairs)
	analysistest.Run(t, runsDir, "news", nil, "data.path="+data)
	return []errand{
		typed("init --data", data, "init", "--data", data, "--output", "-"),
		typed("data check", "train", "data", "check", data),
		typed("train --dry-run", fmt.Sprint(pairs), "train", "vg-paper", "--data", data, "--dry-run"),
		typed("compare --nearest", "training data", "compare", "news", "--nearest", "3"),
		visited("Runs, a new run's plan", func(term *terminaltest.Terminal) {
			term.Press("n", "tab")
			term.Paste(data)
			term.Press("up", "ctrl+u")
			term.Paste("vg-paper")
			term.Expect(fmt.Sprint(pairs, " training pairs"))
		}),
	}
}

func onALargeTestSet(t *testing.T, runsDir string, sentences int) []errand {
	_, data := compareSetting(t)
	files := manySentences(t, data, sentences)
	source, reference, outputs := files[1], files[3], files[4:6]
	texts, err := textfile.ReadAligned(source, reference, outputs[0], outputs[1])
	runtest.Check(t, err)
	photos, err := photo.List(filepath.Join(data, "vg", "images"), 0)
	runtest.Check(t, err)
	regions := slices.Repeat([]photo.Region{{Image: photo.ID(photos[0]), Path: photos[0], Box: image.Rect(0, 0, 99, 99)}}, sentences)
	for i, entry := range runtest.Create(t, runsDir, "large", "scenes", "data.languages=hi", "model.layers=1,2").Runs {
		runtest.Train(t, entry.Run, run.Finished, "done", 10, 20)
		runtest.Check(t, entry.WriteSplit(corpus.Dev, toHindi, run.Split{Source: texts[0], References: texts[1:2], Output: texts[2+i], Regions: regions}))
	}
	all := fmt.Sprint(sentences)
	return []errand{
		typed("score", "of "+all, "score", reference, outputs[0]),
		typed("table", "en-hi", "table", "large"),
		typed("compare", "paired bootstrap", append([]string{"compare"}, files...)...),
		typed("compare --search", "of "+all, append([]string{"compare", "--search", "pradhan"}, files...)...),
		visited("Table, once scored", pressing("t", "95%")),
		visited("Compare", func(term *terminaltest.Terminal) {
			term.Press("j", " ", " ", "c")
			term.Expect(all + " sentences")
		}),
		visited("Regions", pressing("6", "1 of "+all)),
	}
}

// quickModel trains on the scenes until its outputs end by themselves.
func quickModel(t *testing.T) {
	measured(t, anuvadCommand("train", "scenes", "--set", "data.languages=hi", "--set", "train.max_epochs=3"))
}

func onTextToTranslate(t *testing.T, _ string, lines int) []errand {
	quickModel(t)
	generated, data := scenes.Generate(1, corpus.Train), t.TempDir()
	text := map[string][]string{}
	for _, language := range []string{"en", "hi"} {
		for i := range lines {
			text[language] = append(text[language], generated[i%len(generated)].Caption(language))
		}
		analysistest.File(t, data, "more."+language, text[language]...)
	}
	return []errand{
		typed("evaluate", fmt.Sprint(lines, " lines"), "evaluate", "scenes", "--data", filepath.Join(data, "more.en")),
		visited("Translate, 1 in 500 at once", func(term *terminaltest.Terminal) {
			pressing("i", "type or paste")(term)
			term.Paste(strings.Join(text["en"][:lines/500], " "))
			term.ExpectMatch(`\d%`)
		}),
	}
}

func onPhotos(t *testing.T, _ string, count int) []errand {
	folder := realData(t, "vg", "images")
	photos, err := photo.List(folder, 0)
	runtest.Check(t, err)
	var rows, boxes []string
	for _, path := range photos[:count] {
		rows = append(rows, photo.ID(path)+"\t0\t0\t99\t99\ta dog\tएक कुत्ता")
		for x := range 10 {
			boxes = append(boxes, fmt.Sprintf("--box=%d,%d,99,99", x, len(rows)))
		}
	}
	data := t.TempDir()
	analysistest.File(t, data, "train.txt", rows...)
	analysistest.File(t, data, "dev.txt", rows...)
	measured(t, anuvadCommand("train", "caption", "--data", data, "--set", "data.images="+folder, "--set", "train.max_steps=1"))
	return []errand{
		typed("data check --images", "WITH PHOTO", "data", "check", data, "--images", folder),
		typed("caption, ten boxes each", `"box"`, append([]string{"caption", "caption", photos[0], "--json"}, boxes...)...),
		typed("tag", `"objects"`, append([]string{"tag", "--json"}, photos[:count]...)...),
	}
}

// keysInTableAndTranslate covers the screens that TestTargetWorkbench and TestTargetRegions do not.
func keysInTableAndTranslate(t *testing.T) {
	const target = 16
	keys := func(where string, term *terminaltest.Terminal, presses ...string) {
		slow := percentile(answerTimes(t, term, presses), 0.99)
		if t.Logf("key to frame in %s, 99th percentile: %.1f ms (target under %d)", where, slow, target); slow >= target {
			t.Fail()
		}
	}
	runsDir := tabletest.Isolate(t)
	t.Setenv("ANUVAD_RUNS", runsDir)
	paperSizedTable(t, runsDir)
	term := openWorkbench(t, anuvadCommand())
	pressing("t", "95%")(term)
	term.ExpectGone("scoring")
	keys("a table of 150 cells", term, slices.Repeat([]string{"j", "j", "l", "l", "k", "k", "h", "h"}, 25)...)
	term.HangUp()

	t.Setenv("ANUVAD_RUNS", t.TempDir())
	quickModel(t)
	term = openWorkbench(t, anuvadCommand())
	pressing("i", "type or paste")(term)
	keys("Translate", term, strings.Split(strings.Repeat("the blue fish is below the red house.", 5), "")...)
}
