package recipe

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"anuvad/experiments/corpus"
)

// genome writes a Visual Genome of four photos under a new folder, and a tag file a level up that lists some, last first.
func genome(t *testing.T, listed int) (root, data string) {
	root = t.TempDir()
	var rows, tags string
	for id := 1; id <= 4; id++ {
		if rows += fmt.Sprintf("%d\t1\t2\t3\t4\tbus %[1]d\tबस %[1]d\n", id); id <= listed {
			tags = fmt.Sprintf("%d\ttag%[1]d\n", id) + tags
		}
	}
	for _, split := range []string{"train", "dev"} {
		write(t, filepath.Join(root, "hvg", "hindi-visual-genome-"+split+".txt"), rows)
	}
	if listed > 0 {
		write(t, filepath.Join(root, corpus.TagFileName), tags)
	}
	return root, filepath.Join(root, "hvg")
}

func TestTagsAreJoinedByImageCheckedAndMovable(t *testing.T) {
	root, data := genome(t, 3)
	run := expand(t, "vg-tags", data).Runs[0].Resolved
	set, err := run.Load(corpus.Dev, run.Directions[0])
	equal(t, "tags", fmt.Sprint(set.Tags(), err), "[[tag1] [tag2] [tag3] []] <nil>")
	equal(t, "a text-only run has tags", expand(t, "vg-paper", data).Runs[0].Sources[0].HasTags(), false)

	moved := filepath.Join(t.TempDir(), "moved")
	equal(t, "moving", os.Rename(root, moved), nil)
	run, err = amend(run, []string{"data.path=" + filepath.Join(moved, "hvg")}, nil)
	equal(t, "after moving", []error{err, VerifyData(run)}, []error{nil, nil})

	renamed := filepath.Join(moved, "renamed.tsv")
	equal(t, "renaming", os.Rename(filepath.Join(moved, corpus.TagFileName), renamed), nil)
	refused(t, VerifyData(run), "--set data.tags=FILE")
	run, err = amend(run, []string{"data.tags=" + renamed}, nil)
	equal(t, "after renaming", []error{err, VerifyData(run)}, []error{nil, nil})
	write(t, renamed, "1\tother\n")
	refused(t, VerifyData(run), "renamed.tsv are not those")
}

func TestDataWithoutItsTagsIsRefusedWithTheRemedy(t *testing.T) {
	_, few := genome(t, 1)
	_, none := genome(t, 0)
	for data, want := range map[string]string{
		few:          "3 of the 4 photos of vg",
		none:         "photos to tag for only 0 of its 4 rows",
		wat(t, "hi"): "--set data.corpora.other.tags=synthetic",
	} {
		_, err := Expand(Request{Recipe: "vg-tags", Data: data})
		refused(t, err, want)
	}
	for id := range 4 {
		write(t, filepath.Join(none, "images", fmt.Sprint(id, ".jpg")), "")
	}
	equal(t, "detector", expand(t, "vg-tags", none).Runs[0].Sources[0].Detector, DefaultDetector)
}

func TestHelpersArePlannedOnceAndLearnFromRealRowsOnly(t *testing.T) {
	root, data := genome(t, 4)
	plan := expand(t, "mbart-tags-synthetic", data, "model.kind=transformer", "seed=1,2", "synthesiser.model.layers=2", "data.corpora.captions.path="+wat(t, "hi"),
		"data.corpora.news.monolingual="+write(t, filepath.Join(root, "news.txt"), numbered("खबर", 7)), "data.corpora.news.tags=synthetic")
	var got []string
	for _, run := range plan.Runs {
		got = append(got, fmt.Sprint(run.Name, " ", run.TrainPairs, run.DevPairs, run.Model.Layers, run.Helpers()))
	}
	equal(t, "runs", got, []string{"synthesiser_en-hi 4 4 2 []", "translator_hi-en 54 4 3 []",
		"en-hi_seed-1 61 4 3 [../synthesiser_en-hi ../translator_hi-en]", "en-hi_seed-2 61 4 3 [../synthesiser_en-hi ../translator_hi-en]"})
	if !strings.Contains(plan.Notice(), "stands in for Flickr8k") {
		t.Errorf("the notice is %q", plan.Notice())
	}

	phases := []string{synthesiser, translator, ""}
	for i, want := range []int{7, 5, 9} {
		run, err := amend(plan.Runs[i].Resolved, []string{"train.patience=9", "synthesiser.train.patience=7"}, phases)
		equal(t, "patience after a resume", []any{run.Train.Patience, err}, []any{want, nil})
	}
}

func TestMonolingualTextThatCannotBeUsedIsRefused(t *testing.T) {
	root, data := genome(t, 4)
	for path, want := range map[string]string{
		filepath.Join(root, "missing.txt"): "no such file",
		root:                               "is a folder",
		write(t, filepath.Join(root, "english.txt"), numbered("news", 7)): "not plainly in one language other than English",
	} {
		_, err := Expand(Request{Recipe: "vg-base", Data: data, Sets: []string{"data.corpora.captions.monolingual=" + path}})
		refused(t, err, want)
	}
}

func TestAnExistingHelperMustDoThatWork(t *testing.T) {
	dir := t.TempDir()
	text, err := expand(t, "tag-synthesis", "").Runs[0].TOML()
	equal(t, "error", err, nil)
	write(t, filepath.Join(dir, "en-hi", "recipe.toml"), string(text))
	plan := expand(t, "mbart-tags-synthetic", "", "synthesiser.run="+dir)
	equal(t, "helpers", plan.Runs[0].Helpers(), []string{filepath.Join(dir, "en-hi")})
	_, err = Expand(Request{Recipe: "vg-base", Sets: []string{"translator.run=" + dir}})
	refused(t, err, "translates hi-en")
}

func amend(run Resolved, sets, phases []string) (Resolved, error) {
	amendment := NewAmendment(sets, phases)
	run, err := amendment.Amend(run)
	return run, cmp.Or(err, amendment.Unmatched())
}

func heldOutOf(run Planned) (names []string) {
	for _, source := range run.Sources {
		if source.Split != corpus.Train {
			names = append(names, source.String())
		}
	}
	return names
}

func TestHeldOutRowsComeFromTheTaggedCorpusOfEachPair(t *testing.T) {
	_, data := genome(t, 4)
	equal(t, "removing", os.Remove(filepath.Join(data, "hindi-visual-genome-dev.txt")), nil)
	vg := "data.corpora.vg.path=" + data // after captions in the alphabet
	for _, tags := range []string{noTags, syntheticTags} {
		plan := expand(t, "vg-tags", "", vg, "data.corpora.captions.path="+wat(t, "hi"), "data.corpora.captions.tags="+tags, "data.hold_out.test=1")
		for _, run := range plan.Runs { // a helper too keeps the test set out of its training
			equal(t, tags+" "+run.Name, heldOutOf(run), []string{"vg dev en-hi", "vg test en-hi"})
		}
	}
	_, data = genome(t, 4)
	plan := expand(t, "vg-tags", data, "data.corpora.captions.path="+wat(t, "bn"), "data.corpora.captions.tags=none")
	equal(t, "another language", heldOutOf(named(t, plan, "en-bn")), []string{"captions dev en-bn", "captions test en-bn"})
}

func TestANewPlaceMustMatchSomeRunOfTheGroup(t *testing.T) {
	_, data := genome(t, 4)
	captions, moved := wat(t, "hi"), filepath.Join(t.TempDir(), "moved")
	plan := expand(t, "vg-tags", data, "data.corpora.captions.path="+captions, "data.corpora.captions.tags=synthetic")
	equal(t, "moving", os.Rename(captions, moved), nil)
	amendment := NewAmendment([]string{"data.path=" + moved}, []string{synthesiser, ""})
	for _, planned := range plan.Runs {
		run, err := amendment.Amend(planned.Resolved)
		equal(t, planned.Name, []error{err, VerifyData(run)}, []error{nil, nil})
		equal(t, "unmatched after "+planned.Name, amendment.Unmatched() != nil, planned.Labels.Helper)
	}
	for _, key := range []string{"data.tags", "data.corpora.zzz.monolingual"} {
		_, err := amend(expand(t, "vg-paper", data).Runs[0].Resolved, []string{key + "=/nope"}, nil)
		refused(t, err, key+" says where")
	}
}
