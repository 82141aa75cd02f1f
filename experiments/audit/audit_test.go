package audit

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"anuvad/experiments/corpus"
	"anuvad/experiments/indic"
)

func check(t *testing.T, path string, images ...string) (Report, map[string]*Set) {
	t.Helper()
	report, err := Check(path, images, nil, func(string) {})
	if err != nil {
		t.Fatal(err)
	}
	sets := map[string]*Set{}
	for _, set := range report.Sets {
		sets[set.Source.String()] = set
	}
	return report, sets
}

func expect(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func TestCheckFindsWhatWasPlanted(t *testing.T) {
	files := fstest.MapFS{}
	for name, text := range map[string]string{
		"train.en":     "a tree\na tree\nthe big old box\n\nSTOP\n",
		"train.hi":     "पे\u095c\nपे\u0921\u093c\nडिब्बा\nखाली\nSTOP\n",
		"dev.en":       "a tree\nthe big old box\na case\na fish\nnew\n",
		"dev.hi":       "पे\u095c\nबक्सा\nडिब्बा\nमछली\nनया\n",
		"ta/train.tsv": "a fish\tமீன்\n",
		"test.en":      "a\nb\n",
		"test.hi":      "क\n",
	} {
		files["mine/"+name] = &fstest.MapFile{Data: []byte(text)}
	}
	root := t.TempDir()
	if err := os.CopyFS(root, files); err != nil {
		t.Fatal(err)
	}
	report, sets := check(t, root)
	train := sets["mine train en-hi"]
	expect(t, "counts", []int{train.Rows, train.Skipped, train.BadRows, train.Duplicates, train.Problems[0].Line}, []int{4, 1, 1, 1, 4})
	english, hindi := train.Sides[0], train.Sides[1]
	expect(t, "lengths", fmt.Sprint(english.Mean, english.Median, english.Longest, english.LongestLine), "2.25 2 4 3")
	expect(t, "scripts", hindi.Scripts, map[indic.Script]int{indic.Devanagari: 3, indic.Latin: 1})
	expect(t, "wrong script", hindi.WrongLines, []int{5})
	expect(t, "not NFC", hindi.NotNFC, 1)
	expect(t, "overlap", sets["mine dev en-hi"].Overlap, &Overlap{Sources: 2, Targets: 2, Pairs: 1, AnyLanguage: 4, Corpora: []string{"mine"}})
	expect(t, "mixed spellings", len(report.Spellings), 1)
	use := report.Spellings[0].Uses[0]
	expect(t, "nukta", fmt.Sprint(use.Set, " ", use.Unified, use.Otherwise), "mine train en-hi 1 1")
	expect(t, "unequal files", strings.Contains(sets["mine test en-hi"].Error, "has 2 lines"), true)
}

func realData(t *testing.T, name string) string {
	root := os.Getenv("ANUVAD_TEST_DATA")
	if root == "" {
		t.Skip("set ANUVAD_TEST_DATA to check the published corpora")
	}
	return filepath.Join(root, name)
}

func TestPublishedVisualGenomes(t *testing.T) {
	_, sets := check(t, realData(t, "vg"))
	for _, pair := range []string{"en-hi", "en-bn", "en-ml"} {
		for split, rows := range map[string]int{"train": 28930, "dev": 998, "test": 1595, "challenge": 1400} {
			set := sets["vg "+split+" "+pair]
			expect(t, set.Source.String(), set.Rows+set.Skipped, rows)
		}
	}
	lines := map[corpus.Fault][]int{}
	for _, p := range sets["vg train en-hi"].Problems {
		lines[p.Fault] = append(lines[p.Fault], p.Line)
	}
	expect(t, "bad boxes", lines[corpus.BadBox], []int{1280, 4437, 6329, 9369, 19169})
	expect(t, "Devanagari in English", len(lines[corpus.WrongScript]), 15)
	for split, sources := range map[string]int{"dev": 150, "test": 274, "challenge": 7} {
		expect(t, split+" sources in train", sets["vg "+split+" en-hi"].Overlap.Sources, sources)
	}
	expect(t, "challenge photos in train", sets["vg challenge en-hi"].Overlap.Photos, 359)
}

func TestPublishedWAT2021(t *testing.T) {
	report, sets := check(t, realData(t, "wat2021"))
	expect(t, "sets", len(sets), 10+10+10+7)
	expect(t, "ZWJ", sets["wat2021 test en-ml"].Sides[1].ZWJ, 2072)
	expect(t, "not NFC", sets["wat2021 test en-bn"].Sides[1].NotNFC, 1843)
	mostlyUnified := map[string]bool{}
	for _, mixed := range report.Spellings {
		for _, use := range mixed.Uses {
			mostlyUnified[mixed.Kind+" in "+use.Set] = use.Unified > use.Otherwise
		}
	}
	for use, want := range map[string]bool{
		"nukta in mkb train en-bn": true, "nukta in wat2021 dev en-bn": false,
		"chillu in flores train en-ml": true, "chillu in wat2021 dev en-ml": false,
	} {
		if got, found := mostlyUnified[use]; !found || got != want {
			t.Errorf("%s: unified %v, found %v", use, got, found)
		}
	}
}
