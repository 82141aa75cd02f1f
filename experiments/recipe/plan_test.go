package recipe

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"anuvad/experiments/corpus"
)

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func numbered(prefix string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintln(&text, prefix, i)
	}
	return text.String()
}

// wat writes the WAT2021 layout, with 20 pairs in pmi and 30 in other.
func wat(t *testing.T, languages ...string) string {
	dir := t.TempDir()
	for _, language := range languages {
		for _, side := range []string{"en", language} {
			for name, n := range map[string]int{"pmi": 20, "other": 30} {
				write(t, filepath.Join(dir, "train", name, "en-"+language, "train."+side), numbered(name+side, n))
			}
			write(t, filepath.Join(dir, "dev", "dev."+side), numbered("dev"+side, 5))
			write(t, filepath.Join(dir, "test", "test."+side), numbered("test"+side, 6))
		}
	}
	return dir
}

func expand(t rapid.TB, name, data string, sets ...string) Plan {
	t.Helper()
	plan, err := Expand(Request{Recipe: name, Data: data, Sets: sets})
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func equal[T any](t rapid.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func named(t *testing.T, plan Plan, name string) Planned {
	t.Helper()
	i := slices.IndexFunc(plan.Runs, func(p Planned) bool { return p.Name == name })
	if i < 0 {
		t.Fatalf("no run %s among %v", name, namesOf(plan))
	}
	return plan.Runs[i]
}

func namesOf(plan Plan) (names []string) {
	for _, run := range plan.Runs {
		names = append(names, run.Name)
	}
	return names
}

func TestTagSetupsIsThePapersTable(t *testing.T) {
	plan := expand(t, "tag-setups", wat(t, "bn", "gu", "hi", "kn", "ml", "mr", "or", "pa", "ta", "te"))
	equal(t, "runs and cells", []int{len(plan.Runs), plan.Cells()}, []int{104, 150})
	equal(t, "notice", plan.Notice(), "")
	shared := plan.Runs[0].SharedVocabulary
	for name, want := range map[string]string{
		"no-tag_phase1":               "none 10 200 50 ",
		"source-tag_phase1":           "source 10 200 50 ",
		"target-tag_phase1":           "target 10 200 50 ",
		"both-tags_phase1":            "both 20 400 100 ",
		"no-tag_phase2-pmi_ta-en":     "none 1 20 5 ../no-tag_phase1",
		"both-tags_phase2-all_en-hi":  "both 1 50 5 ../both-tags_phase1",
		"target-tag_phase2-all_en-or": "target 1 50 5 ../target-tag_phase1",
	} {
		run := named(t, plan, name)
		equal(t, name, fmt.Sprint(run.Model.LanguageTags, " ", len(run.Directions), run.TrainPairs, run.DevPairs, " ", run.Parent), want)
		equal(t, name+" languages", len(run.Languages), 11)
		equal(t, name+" threads", run.Train.Threads, 1)
		equal(t, name+" splits", run.HeldOut(), []string{"dev", "test"})
		if run.Parent == "" && (shared == "" || run.SharedVocabulary != shared || len(run.VocabularySources) != 20) {
			t.Errorf("%s learns %q from %d sources, not %q from 20", name, run.SharedVocabulary, len(run.VocabularySources), shared)
		}
	}
}

func TestStandInsAreNamed(t *testing.T) {
	plan := expand(t, "tag-setups", wat(t, "hi", "ta"), "data.roles.pmi=other", "data.languages=hi")
	equal(t, "pairs", plan.Runs[0].TrainPairs, 30)
	equal(t, "notice", plan.Notice(), "Stand-in data (other stands in for pmi): these are not the paper's scores.")
}

func TestEveryBuiltInTrainsOnTheScenes(t *testing.T) {
	want := map[string][]int{"vg-best": {4, 6}, "scenes": {1, 3}, "vg-paper": {1, 1}, "vg-two-phase": {2, 2}, "vg-tag-setups": {19, 30}, "tag-setups": {34, 45}, "caption": {1, 1},
		"vg-tags": {1, 1}, "tag-synthesis": {1, 1}, "vg-base": {2, 1}, "mbart-tags": {1, 1}, "mbart-tags-synthetic": {2, 1},
		"mbart-text": {1, 1}, "mbart-sound": {1, 1}}
	files, _ := builtins.ReadDir("builtin")
	equal(t, "listed recipes", len(Names()), len(files))
	for _, name := range Names() {
		plan := expand(t, name, "")
		equal(t, name, []int{len(plan.Runs), plan.Cells()}, want[name])
		if !strings.Contains(plan.Notice(), "generated") || Describe(name) == "" {
			t.Errorf("%s: notice %q, description %q", name, plan.Notice(), Describe(name))
		}
	}
}

func TestVGPaperIsTheDefaultsAndAChainGetsTheCores(t *testing.T) {
	want := Defaults()
	want.Train.Threads = min(runtime.GOMAXPROCS(0), 8)
	equal(t, "vg-paper", expand(t, "vg-paper", "").Runs[0].Settings, want)
	equal(t, "second phase", expand(t, "vg-two-phase", "").Runs[1].Settings, want)
	fanned := expand(t, "vg-best", "").Runs
	equal(t, "before and after a fan", []int{fanned[0].Train.Threads, fanned[1].Train.Threads}, []int{want.Train.Threads, 1})
	equal(t, "threads asked for", expand(t, "vg-paper", "", "seed=1,2", "train.threads=3").Runs[1].Train.Threads, 3)
	equal(t, "any letter case", expand(t, "vg-paper", "", "vocabulary.kind=BPE").Runs[0].Vocabulary.Kind, "bpe")
}

func TestCellsShareWhatTheyHaveInCommon(t *testing.T) {
	plan := expand(t, "vg-two-phase", "", "phase.2.train.learning_rate=[1e-4, 0.001]", "vocabulary.kind=[bpe,word]", "seed=1,2")
	equal(t, "runs", len(plan.Runs), 4+8)
	first, second := named(t, plan, "phase1_kind-bpe_seed-2"), named(t, plan, "phase2_learning_rate-0.001_kind-bpe_seed-2")
	equal(t, "parent", second.Parent, "../"+first.Name)
	equal(t, "rates", []float64{first.Train.LearningRate, second.Train.LearningRate}, []float64{5e-4, 1e-3})
	equal(t, "system", first.Labels.System(), "phase1 vocabulary.kind=bpe")
	equal(t, "seeds share", named(t, plan, "phase1_kind-bpe_seed-1").SharedVocabulary, first.SharedVocabulary)
	if named(t, plan, "phase1_kind-word_seed-2").SharedVocabulary == first.SharedVocabulary {
		t.Error("two kinds of vocabulary share a file")
	}
}

func TestSetReachesEveryPhaseUnlessOneIsNamed(t *testing.T) {
	file := write(t, filepath.Join(t.TempDir(), "three.toml"), "[[phase]]\ntrain.max_epochs = 50\n[[phase]]\n[[phase]]\ntrain.patience = 9")
	var got []string
	for _, run := range expand(t, file, "", "phase.phase2.train.max_epochs=1", "train.max_epochs=2").Runs {
		got = append(got, fmt.Sprint(run.Train.MaxEpochs, run.Train.Patience, " ", run.Parent))
	}
	equal(t, "phases", got, []string{"2 5 ", "1 5 ../phase1", "2 9 ../phase2"})
}

func TestAnyMatrixHasEachCornerOnce(t *testing.T) {
	dir := wat(t, "hi")
	rapid.Check(t, func(t *rapid.T) {
		var sets []string
		corners := 1
		for _, key := range []string{"seed", "model.layers", "decode.beam"} {
			values := rapid.SliceOfNDistinct(rapid.IntRange(1, 99), 1, 3, rapid.ID).Draw(t, key)
			sets, corners = append(sets, key+"="+show(values)), corners*len(values)
		}
		plan := expand(t, "vg-paper", dir, sets...)
		settings, names := map[Settings]bool{}, map[string]bool{}
		for _, run := range plan.Runs {
			settings[run.Settings], names[run.Name] = true, true
		}
		equal(t, "runs, settings and names", []int{len(plan.Runs), len(settings), len(names)}, []int{corners, corners, corners})
	})
}

func TestDeclaredCorporaAndHoldOut(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "मेरा पाठ")
	write(t, filepath.Join(dir, "a.txt"), numbered("un", 200))
	write(t, filepath.Join(dir, "b.txt"), numbered("eins", 200))
	text := "[data.corpora.mine]\nlanguages = ['fr', 'de']\ntrain = ['a.txt', 'b.txt']\nweight = 2\n"
	file := write(t, filepath.Join(dir, "mine.toml"), "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
	plan := expand(t, file, "", "seed=1,2", "data.hold_out.test=7")
	run, direction := plan.Runs[0], corpus.Direction{From: "fr", To: "de"}
	equal(t, "sizes", []int{run.TrainPairs, run.DevPairs}, []int{173, 20})
	equal(t, "weight", run.Split(corpus.Train, direction)[0].Weight, 2)
	equal(t, "the seeds' data", plan.Runs[1].Sources, run.Sources)
	test, err := run.Load(corpus.Test, direction)
	equal(t, "test set", fmt.Sprint(len(test.Rows), err), "7 <nil>")

	write(t, filepath.Join(dir, "b.txt"), numbered("zwei", 200))
	if err := VerifyData(run.Resolved); err == nil || !strings.Contains(err.Error(), "b.txt") {
		t.Errorf("changed data gave %v", err)
	}
}

func TestTemplateNamesTheData(t *testing.T) {
	dir := filepath.Join(t.TempDir(), `a "quoted" $1`)
	if err := os.Rename(wat(t, "hi"), dir); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"scenes", "vg-paper", "vg-tag-setups", "tag-setups"} {
		text, err := Template(name, dir)
		equal(t, "error", err, nil)
		file := write(t, filepath.Join(t.TempDir(), name+".toml"), text)
		equal(t, name, expand(t, file, "").Runs, expand(t, name, dir).Runs)
	}
}

func TestRealData(t *testing.T) {
	data := os.Getenv("ANUVAD_TEST_DATA")
	if data == "" {
		t.Skip("ANUVAD_TEST_DATA is not set")
	}
	plan := expand(t, "vg-tag-setups", data+"/vg")
	equal(t, "vg-tag-setups", []int{len(plan.Runs), plan.Cells(), plan.Runs[0].DevPairs}, []int{19, 30, 3 * 998})
	plan = expand(t, "tag-setups", data+"/wat2021", "data.roles.pmi=flores")
	equal(t, "tag-setups", []int{len(plan.Runs), plan.Cells(), plan.Runs[0].TrainPairs}, []int{104, 150, 10 * 2009})
	plan = expand(t, "vg-two-phase", data+"/vg/hvg", "data.corpora.iitb.path="+data+"/flickr8k")
	equal(t, "vg-two-phase", []int{plan.Runs[0].TrainPairs - plan.Runs[1].TrainPairs, plan.Runs[0].DevPairs}, []int{8090, 998})
}

func TestACaptionerNeedsPhotosWhichMayMove(t *testing.T) {
	data, here, there := t.TempDir(), t.TempDir(), t.TempDir()
	const rows = "7\t1\t2\t3\t4\ta ball\tगेंद\n8\t5\t6\t7\t8\ta box\tडिब्बा\n"
	for path, text := range map[string]string{data + "/train.txt": rows, data + "/dev.txt": rows, here + "/8.JPG": ""} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for data, want := range map[string]string{data: "--set data.images=DIR", wat(t, "hi"): "has only text"} {
		if _, err := Expand(Request{Recipe: "caption", Data: data}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	run := expand(t, "caption", data, "data.images="+here).Runs[0]
	equal(t, "pairs", run.TrainPairs, 1)
	moved, err := amend(run.Resolved, []string{"data.images=" + there}, nil)
	if differences := Diff(run.Resolved, moved); err != nil || len(differences) != 2 || !strings.HasSuffix(differences[0].B, there) {
		t.Errorf("got %v, %v", differences, err)
	}
}
