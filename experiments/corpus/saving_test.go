package corpus

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"anuvad/experiments/textfile"
	"anuvad/experiments/textfile/textfiletest"
)

const strayEnglish, strayHindi = "a red\rball", "एक\u2028गेंद"

var strayPairs = []string{strayEnglish + "=" + strayHindi, "a box=डिब्बा"}

func wantStrayPairs(t *testing.T, path string) Set {
	t.Helper()
	source, err := Find(path, enHi)
	if err != nil {
		t.Fatal(err)
	}
	set, err := source.Load(enHi)
	if err != nil || !slices.Equal(pairs(set), strayPairs) || len(set.Problems) > 0 || source.Split != Dev {
		t.Fatalf("%s: got %q, %q, %v", source, pairs(set), faults(set), err)
	}
	return set
}

func TestLineFilesInEverySaving(t *testing.T) {
	textfiletest.EachSaving(t, "dev.hi", strayHindi+"\nडिब्बा\n", func(t *testing.T, path string) {
		if err := os.WriteFile(filepath.Join(filepath.Dir(path), "dev.en"), []byte(strayEnglish+"\na box\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		wantStrayPairs(t, path)
	})
}

func TestLineFilesWithAHeader(t *testing.T) {
	english, hindi := "English\na, b\n", "HINDI\nक\n"
	_, err := loadOnly(t, enHi, "dev.en", english, "dev.hi", hindi)
	wantError(t, err, "dev.en, line 1", "only names its language")
	if set, err := loadOnly(t, enHi, "train.en", english, "train.hi", hindi); err != nil || !slices.Equal(pairs(set), []string{"a, b=क"}) {
		t.Errorf("got %q, %v", pairs(set), err)
	}
	_, err = loadOnly(t, enHi, "dev.en", "My corpus\na\n", "dev.hi", "क\n")
	wantError(t, err, "as does a title")

	files := []string{textfiletest.Save(t, "en.csv", "English\n\"a, b\"\n"), textfiletest.Save(t, "hi.csv", hindi)}
	source, _ := Declare("mine", Dev, []string{"en", "hi"}, files)
	if set, err := source.Load(enHi); err != nil || !slices.Equal(pairs(set), []string{"a, b=क"}) {
		t.Errorf("got %q, %v", pairs(set), err)
	}
}

func TestTextWithoutReferencesInEverySaving(t *testing.T) {
	sentences := []string{strayEnglish, "", "a\u2028box, red"}
	quoted := strayEnglish + "\n\n\"a\u2028box, red\"\n"
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"blind.txt":    {strings.Join(sentences, "\n") + "\n", sentences},
		"blind.csv":    {"Sentence\n" + quoted, sentences},
		"blind.tsv":    {"ENGLISH TEXT\n" + quoted, sentences},
		"numbered.csv": {"My test\nID,Sentence\n1," + strings.Replace(quoted, "\n\n", "\n,\n2,", 1), []string{sentences[0], sentences[2]}},
	} {
		textfiletest.EachSaving(t, name, c.text, func(t *testing.T, path string) {
			source, err := Find(path, enHi)
			if err != nil {
				t.Fatal(err)
			}
			if set, err := source.Load(enHi); err != nil || source.HasReferences() || !slices.Equal(set.Sources(), c.want) {
				t.Errorf("%s: got %q, %v", name, pairs(set), err)
			}
		})
	}
}

func TestTaggedSentencesInEverySaving(t *testing.T) {
	for name, text := range map[string]string{
		"dev.tsv": strayEnglish + "##cup,bowl\t" + strayHindi + "\n\t\na box##\tडिब्बा\n",
		"dev.csv": "Tagged,\nEN,HI\n\"" + strayEnglish + "##cup,bowl\"," + strayHindi + "\n,\na box##,डिब्बा\n",
	} {
		textfiletest.EachSaving(t, name, text, func(t *testing.T, path string) {
			if tags := fmt.Sprint(wantStrayPairs(t, path).Tags()); tags != "[[cup bowl] []]" {
				t.Errorf("%s: got %s", name, tags)
			}
		})
	}
}

func TestTablesInEverySaving(t *testing.T) {
	first, second := strayEnglish+"\t"+strayHindi+"\n", "a box\tडिब्बा\n"
	for name, text := range map[string]string{
		"dev bare.tsv":      first + "\t\n" + second,
		"dev titled.csv":    "My corpus,\n,\nEnglish,HINDI\n\"" + strayEnglish + "\"," + strayHindi + "\n,\na box,डिब्बा\n",
		"dev own names.tsv": "अंग्रेज़ी\tहिन्दी\n" + first + second,
		"dev joined.tsv":    "en\thi\n" + first + "\ufeffen\thi\n" + second,
		"dev three.tsv":     "தமிழ்\ten\thi\nபந்து\t" + first + "பெட்டி\t" + second,
	} {
		textfiletest.EachSaving(t, name, text, func(t *testing.T, path string) { wantStrayPairs(t, path) })
	}
}

func TestVisualGenomeInEverySaving(t *testing.T) {
	rows := "7\t1\t2\t3\t4\t" + strayEnglish + "\t" + strayHindi + "\n\t\t\t\t\t\t\n\ufeff8\t5\t6\t7\t8\ta box\tडिब्बा\n"
	for name, text := range map[string]string{
		"hindi-visual-genome-dev.txt": rows,
		"dev.csv":                     strings.ReplaceAll("Hindi Visual Genome\nImage ID\tX\tY\tW\tH\tEnglish\tHindi\n"+rows, "\t", ";"),
	} {
		textfiletest.EachSaving(t, name, text, func(t *testing.T, path string) {
			if row := wantStrayPairs(t, path).Rows[1]; row.Image != "8" || row.Box.Max.Y != 14 {
				t.Errorf("%s: got %+v", name, row)
			}
		})
	}
}

func TestTagsInEverySaving(t *testing.T) {
	for name, text := range map[string]string{
		"tags.tsv":  "11\tcup\r,dining\u2028table\n\t\n12\t\n",
		"tags.csv":  "My tags,\nIMAGE_ID,Tags\n11,\"cup,dining\u2028table\"\n,\n12,\n",
		"lists.csv": ",image_id,tags\n0,11,\"['cup', \"\"dining\u2028table\"\"]\"\n1,12,[]\n",
	} {
		textfiletest.EachSaving(t, name, text, func(t *testing.T, path string) {
			tags, err := ReadTags(path)
			if got := fmt.Sprintf("%q", tags); err != nil || got != `map["11":["cup" "dining\u2028table"] "12":[]]` {
				t.Errorf("%s: got %s, %v", name, got, err)
			}
		})
	}
}

func TestMonolingualTextInEverySaving(t *testing.T) {
	for name, text := range map[string]string{
		"news.txt":     "Today's news\n\n\n" + strayHindi + "\n\n\n\nडिब्बा\n",
		"news.csv":     "HINDI\n\"" + strayHindi + "\"\n\nडिब्बा\n",
		"numbered.csv": "Today's news,\nid,text\n1," + strayHindi + "\n,\n2,डिब्बा\n",
		"table.txt":    "id\thi\n1\t" + strayHindi + "\n2\tडिब्बा\n",
	} {
		textfiletest.EachSaving(t, name, text, func(t *testing.T, path string) {
			source, err := DeclareMonolingual("news", nil, path)
			if err != nil {
				t.Fatal(err)
			}
			if set, err := source.Load(enHi); err != nil || !slices.Equal(pairs(set), []string{"=" + strayHindi, "=डिब्बा"}) {
				t.Errorf("%s: got %q, %v", name, pairs(set), err)
			}
		})
	}
}

func TestSpoiltFilesNameTheCause(t *testing.T) {
	const pair, region = "a ball,गेंद\n", "7,1,2,3,4,a ball,गेंद\n"
	for _, c := range []struct{ content, want string }{
		{"", "dev.csv is empty"},
		{"Sr.,id\n1,2\n", "line 1 names no column of text"},
		{"0,1\n" + pair + pair, "line 1 looks like a header"},
		{"English,हिन्दी वाक्य\n" + pair + pair, "line 1 looks like a header"},
		{"a,b,c,d,e,f,g\n" + region + region, "line 1 looks like a header"},
		{"0,1,2,3,4,5,6\n" + region + region, "line 1 looks like a header"},
		{"en,hi\na ball,?? ????\n", "CSV UTF-8"},
		{"en,hi\na ball,à¤—à¥‡à¤‚à¤¦\n", "CSV UTF-8"},
		{"en,hi\n" + pair + "\n\"" + strings.Repeat(pair, textfile.MaxLine/10), "line 4: the row is longer than the limit of 1 MiB"},
		{"en,hi\n" + pair + strings.Repeat(",", MaxColumns) + "\n", "line 3 has over 16384 columns"},
	} {
		_, err := loadOnly(t, enHi, "dev.csv", c.content)
		wantError(t, err, c.want)
	}
}

func TestAPipeIsRefusedRatherThanReadInPart(t *testing.T) {
	_, err := Find(textfiletest.Pipe(t, "a ball\n"), enHi)
	wantError(t, err, "is a pipe")
	_, err = ReadTags(textfiletest.Pipe(t, "1\tball\n"))
	wantError(t, err, "is a pipe")
	source, _ := Declare("mine", Dev, []string{"en", "hi"}, []string{textfiletest.Pipe(t, "a ball\n"), textfiletest.Pipe(t, "गेंद\n")})
	_, err = source.Load(enHi)
	wantError(t, err, "is a pipe")
}
