//go:build bench

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"anuvad/experiments/corpus"
	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
)

const (
	yardstick = "the yardstick"
	toolkit   = "the fastest toolkit"
	products  = "the matrix products alone"
)

// workload is a model and an English-Hindi corpus. Its other settings are those of vg-paper.
type workload struct {
	data, trainFile string
	kind            string // of vocabulary
	pieces          int
	layers, width   int
	steps           int // timed, after as many that are not
}

func paperWorkload(t *testing.T) workload {
	return workload{realData(t, "vg", "hvg"), "hindi-visual-genome-train.txt", "unigram", 8000, 3, 128, sized(60, 2)}
}

func (w workload) flags() []string {
	return []string{flag("layers", w.layers), flag("width", w.width), flag("steps", w.steps), flag("threads", threads)}
}

// trainer is anuvad, or the yardstick at one of its speeds.
func (w workload) trainer(t *testing.T, name, group string, more ...string) side {
	t.Setenv("TORCHINDUCTOR_CACHE_DIR", cachePath(t, "inductor"))
	return side{name, group, func() sample {
		s := sampleOf(t, python("training.py", slices.Concat(w.flags(), more, []string{flag("only", name),
			flag("bin", os.Getenv("ANUVAD_BIN")), flag("data", w.data), flag("pieces", w.kind), flag("vocab", w.pieces)})...))
		if s.Pieces != 0 && s.Pieces != w.pieces {
			t.Errorf("%s learnt %d pieces, not %d", name, s.Pieces, w.pieces)
		}
		return s
	}}
}

// textFlags give a script the training text, and the vocabulary that anuvad learns from it.
func (w workload) textFlags(t *testing.T) []string {
	r := cachedRun(t, fmt.Sprint("vocabulary-", filepath.Base(w.data), "-", w.kind, "-", w.pieces), w.data,
		"vocabulary.kind="+w.kind, fmt.Sprint("vocabulary.size=", w.pieces), "train.max_steps=1", "decode.max_pieces=1")
	source, err := corpus.Find(filepath.Join(w.data, w.trainFile), toHindi)
	runtest.Check(t, err)
	set, err := source.Load(toHindi)
	runtest.Check(t, err)
	var sources, targets []string
	for _, row := range set.Rows {
		sources, targets = append(sources, row.Source), append(targets, row.Target)
	}
	return []string{flag("vocabulary", r.VocabularyPath()), flag("source", linesFile(t, sources)), flag("target", linesFile(t, targets))}
}

// race times anuvad, the yardstick, the products and any toolkits, and holds anuvad to a multiple of the yardstick.
func (w workload) race(t *testing.T, target float64, toolkits ...string) standings {
	sides := []side{w.trainer(t, anuvad, anuvad), w.trainer(t, "tuned", yardstick), w.trainer(t, "compiled", yardstick)}
	if cpuHasBF16(t) {
		sides = append(sides, w.trainer(t, "tuned-fp32", yardstick))
	}
	flags := slices.Concat(w.flags(), w.textFlags(t))
	ceiling := append([]string{flag("precision", enginePrecision(t))}, flags...)
	sides = append(sides, side{"products", products, func() sample { return sampleOf(t, python("testdata/time_products.py", ceiling...)) }})
	for _, name := range toolkits {
		arguments := append([]string{name, flag("python", peerPython(t, name))}, flags...)
		sides = append(sides, side{name, toolkit, func() sample { return sampleOf(t, python("testdata/time_toolkit.py", arguments...)) }})
	}
	result := alternate(t, "target tokens a second", sized(3, 1), sides...)
	t.Logf("%s would allow %.2f times %s; anuvad has %.0f%% of that", products,
		result[products].median()/result[yardstick].median(), yardstick, 100*result.lead(products))
	result.require(t, target, yardstick)
	return result
}

func TestTargetTrainingThePapersModel(t *testing.T) {
	toolkits := []string{"marian-sync", "marian-async", "eole-fp32"}
	if cpuHasBF16(t) {
		toolkits = append(toolkits, "eole-bf16")
	}
	paperWorkload(t).race(t, 3, toolkits...).require(t, 2, toolkit)
}

func TestTargetTrainingLongSentences(t *testing.T) {
	// This corpus is too small for 32,000 unigram pieces.
	workload{realData(t, "wat2021", "train", "mkb", "en-hi"), "train.en", "bpe", 32000, 3, 128, sized(8, 1)}.race(t, 2)
}

func TestTargetTrainingTransformerBase(t *testing.T) {
	base := paperWorkload(t)
	base.layers, base.width, base.steps = 6, 512, sized(5, 1)
	base.race(t, 1.3)
}

// The compiled yardstick is left out, since over so few epochs its compiling would count against it.
func TestTargetTrainingStartToScores(t *testing.T) {
	w, speed := paperWorkload(t), "tuned"
	if w.steps = sized(10, 1); cpuHasBF16(t) {
		speed = alternate(t, "target tokens a second", 1, w.trainer(t, "tuned", yardstick), w.trainer(t, "tuned-fp32", yardstick))[yardstick].name
	}
	epochs := flag("epochs", sized(4, 1))
	result := alternate(t, "runs an hour", sized(2, 1), w.trainer(t, anuvad, anuvad, epochs), w.trainer(t, speed, yardstick, epochs))
	result.require(t, 3, yardstick)
	if result[anuvad].peakMB >= result[yardstick].peakMB {
		t.Error("missed: anuvad takes no less memory")
	}
}

// The paper's model, with small batches of the generated scenes so that 10,000 steps take a minute or two.
func TestTargetTrainingMemoryIsFlat(t *testing.T) {
	runs := t.TempDir()
	train := exec.Command(filepath.Join(os.Getenv("ANUVAD_BIN"), "anuvad"), "train", "vg-paper", "--runs", runs, "--name", "long",
		"--set", "data.languages=hi", "--set", "train.batch_sentences=8", "--set", "train.max_steps=10000",
		"--set", "train.validate_every=500", "--set", "train.patience=0", "--set", "train.max_epochs=0")
	if output, err := train.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	r, err := run.Open(filepath.Join(runs, "long"))
	runtest.Check(t, err)
	history, err := r.History()
	runtest.Check(t, err)
	var memory []float64
	for _, validation := range history.Epochs {
		memory = append(memory, validation.MemoryMB)
	}
	early, late := slices.Max(memory[:4]), slices.Max(memory[16:20])
	t.Logf("resident memory: %.0f MB up to step 2,000, and %.0f MB from 8,500 to 10,000 (target: within 5%%)", early, late)
	if !(late <= 1.05*early && early > 0) {
		t.Error("missed")
	}
}
