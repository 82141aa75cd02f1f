package corpus

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTagFilesAsPeopleSaveThem(t *testing.T) {
	for name, text := range map[string]string{
		"plain":       "11\tcup,dining table,cup\n12\t\n",
		"Windows":     "\ufeff11\tcup, dining table, cup\r\n\r\n12\r\n\t\r\n",
		"a header":    "My tags\nTags\tImage ID\ncup,dining table,cup\t11.0\n\t12.jpg\n",
		"CSV":         "image_id,tags\n11,\"cup,dining table,cup\"\n12,\n",
		"bare commas": "11,cup,dining table,cup\n12\n",
		"semicolons":  "11;cup,dining table,cup\n12;\n",
		"Silo NLP's":  "image_idx\ten\thi\tobj_tags\n11\t\"a \"\"stop\"\"\tsign\"\tक\tcup,dining table,cup\n12\tb\tख\t\n11\tc\tग\tcup,dining table,cup\n",
		"bare quotes": "image_idx\ten\tobj_tags\n11\t\"stop\" sign\tcup,dining table,cup\n12\tb\n",
	} {
		tags, err := ReadTags(filepath.Join(folder(t, "tags.tsv", text), "tags.tsv"))
		if got := fmt.Sprintf("%q", tags); err != nil || got != `map["11":["cup" "dining table" "cup"] "12":[]]` {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
	for text, want := range map[string]string{
		"11\tcup\n\n11\tbowl\n": "line 3: image 11 has other tags in line 1",
		"11\tcup\n\tbowl\n":     "line 2: the row has no image id",
		"11\t1\t2\ta cup\n":     "line 1: expected 2 columns, found 4",
		"\n":                    "has no tags",
	} {
		_, err := ReadTags(filepath.Join(folder(t, "tags.tsv", text), "tags.tsv"))
		wantError(t, err, "tags.tsv", want)
	}
}

func TestATitleWithoutAHeaderCostsNoPhotoItsTags(t *testing.T) {
	tags, err := ReadTags(filepath.Join(folder(t, "tags.tsv", "My tags\n11\tcup\n12\tbowl\n"), "tags.tsv"))
	if got := fmt.Sprint(tags["11"], tags["12"]); err != nil || got != "[cup] [bowl]" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestTagsInACorpusOfItsOwn(t *testing.T) {
	for text, want := range map[string]string{
		"en\thi\nno. ##1##cup,bowl\tएक\na bat##\tदो\n":               `["no. ##1=एक" "a bat=दो"] [["cup" "bowl"] []]`,
		"en\thi\nno. ##1\tएक\na bat\tदो\n":                           `["no. ##1=एक" "a bat=दो"] [[] []]`,
		"en\thi\nsee ## notes\tएक\n":                                 `["see ## notes=एक"] [[]]`,
		"en\thi\tobj_tags\na##b\tएक\ta,b,c,d,e,f,g,h,i,j,eleventh\n": `["a##b=एक"] [["a" "b" "c" "d" "e" "f" "g" "h" "i" "j"]]`,
	} {
		set, err := loadOnly(t, enHi, "dev.tsv", text)
		if got := fmt.Sprintf("%q %q", pairs(set), set.Tags()); err != nil || got != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}

func TestKeptRowsAreReadBackAndKnownForSynthetic(t *testing.T) {
	root := folder(t, "news.hi", "एक\n\nabc\nदो\n")
	source, err := DeclareMonolingual("news", nil, filepath.Join(root, "news.hi"))
	if err != nil {
		t.Fatal(err)
	}
	source = source.TranslatedWith("../a").TaggedWith("../b")
	source.Home = root
	if set, err := source.Original().Load(enHi); err != nil || !slices.Equal(pairs(set), []string{"=एक", "=दो"}) || source.Serves(enHi.Reverse()) {
		t.Errorf("the original is %q, %v", pairs(set), err)
	}
	_, err = source.Load(enHi)
	wantError(t, err, "(synthetic en and tags) has not been made yet")

	if err := os.MkdirAll(filepath.Dir(source.KeptPath()), 0o700); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		sentence := rapid.StringMatching(`["a,;# ]{0,5}[a"]`)
		row := Row{Line: 7, Source: sentence.Draw(t, "source"), Target: sentence.Draw(t, "target") + "क", Tags: SplitTags(sentence.Draw(t, "tags"))}
		if err := os.WriteFile(source.KeptPath(), []byte(source.KeptHeader(enHi)+source.KeptLine(row)), 0o600); err != nil {
			t.Fatal(err)
		}
		if set, err := source.Load(enHi); err != nil || fmt.Sprint(set.Rows) != fmt.Sprint([]Row{row}) {
			t.Fatalf("got %v, %v; want %v", set.Rows, err, row)
		}
	})
	if found, err := Discover(source.KeptPath()); err != nil || !strings.HasSuffix(found[0].String(), "train en-hi (synthetic en and tags)") || !found[0].HasTags() {
		t.Errorf("as data it is %v, %v", found, err)
	}
}
