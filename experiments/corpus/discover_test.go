package corpus

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestDiscoverKnowsThePublishedLayouts(t *testing.T) {
	const hindi, malayalam = "1\t1\t1\t1\t1\ta ball\tगेंद\n", "1\t1\t1\t1\t1\ta ball\tപന്ത്\n"
	wat := func(prefix string) (files []string) {
		for _, name := range []string{"train/pmi/en-hi/train.en", "train/pmi/en-hi/train.hi", "train/cvit-pib/en-or/train.en", "train/cvit-pib/en-or/train.or", "dev/dev.en", "dev/dev.hi", "dev/dev.or"} {
			files = append(files, "wat/"+prefix+name, "")
		}
		return files
	}
	for _, c := range []struct {
		files []string
		want  string
	}{
		{
			[]string{
				"hvg/hindi-visual-genome-train.txt", hindi, "hvg/hindi-visual-genome-challenge-test-set.txt", hindi, "hvg/README.txt", "Read, me",
				"hvg/hindi-visual-genome-test.txt", hindi, "mvg/malayalam-visual-genome-chtest.txt", malayalam,
				"mvg/malayalam-visual-genome-dev.images/dev.en", "", "mvg/._malayalam-visual-genome-dev.txt", "\x00", "object-tags.tsv", "1\tcup,tv\n2\t\n",
			},
			"vg train en-hi, vg test en-hi, vg challenge en-hi, vg challenge en-ml",
		},
		{wat(""), "pmi train en-hi, wat dev en-hi, cvit-pib train en-or, wat dev en-or"},
		{wat("finalrepo/"), "pmi train en-hi, wat dev en-hi, cvit-pib train en-or, wat dev en-or"},
		{
			[]string{"iitb/IITB.en-hi.en", "", "iitb/IITB.en-hi.hi", "", "iitb/dev_test/dev.en", "", "iitb/dev_test/dev.hi", "", "iitb/get.sh", "", "iitb/dev_test/dev.pt", "\x00", "iitb/README.md", ""},
			"iitb train en-hi, iitb dev en-hi",
		},
		{[]string{"Train.EN", "", "train.Hindi.gz", "", "valid_en.txt", "", "valid_hi.txt", "", "test.en", "a\n"}, "मेरा data train en-hi, मेरा data dev en-hi"},
		{[]string{"train.de", "", "train.fr", "", "runs/a/events.jsonl", "", "runs/a/dev.de", "", "runs/a/dev.fr", ""}, "मेरा data train de-fr"},
		{[]string{"pmindia.v1.mr-en.tsv", "a ball\tचेंडू\n", "pmindia.v1.as-en.tsv", "a ball\tবল\n"}, "pmindia train en-as, pmindia train en-mr"},
		{[]string{"pmindia.v1.bn-en.tsv", "a ball\tবল\n", "pmindia.v1.mni-en.tsv", "a ball\tবল\n"}, "pmindia train en-bn, pmindia train en-mni"},
		{[]string{"vg-hi.tsv", "a ball\tगेंद\n", "en-ne/news.tsv", "a ball\tबल\n"}, "vg-hi train en-hi, news train en-ne"},
		{[]string{"mine.tsv", "हा चेंडू आहे.\tThis is a ball.\n", "news.en-de.tsv", "a ball\tein Ball\n"}, "news train en-de, mine train mr-en"},
		{[]string{"test/many.csv", "id,Tamil,English,bn\n1,பந்து,ball,বল\n"}, "many test en-bn, many test en-ta"},
	} {
		sources, err := Discover(folder(t, c.files...))
		if got := listed("", sources, Source.String); err != nil || got != c.want {
			t.Errorf("got %s, %v; want %s", got, err, c.want)
		}
	}
}

func TestDiscoverTakesAFileOrAStem(t *testing.T) {
	root := folder(t, "dev.en", "", "dev.hi", "", "dev.ta", "", "test.en", "", "test.hi", "")
	for name, want := range map[string]int{"dev": 2, "dev.en": 2, "dev.ta": 1, ".": 3} {
		if sources, err := Discover(filepath.Join(root, name)); err != nil || len(sources) != want {
			t.Errorf("%s: got %v, %v", name, sources, err)
		}
	}
	_, err := Discover(filepath.Join(root, "train"))
	wantError(t, err, "no such file")
}

func TestDiscoverNeverDropsTrainingDataSilently(t *testing.T) {
	dev := []string{"dev.en", "a\n", "dev.hi", "क\n"}
	_, err := Discover(folder(t, append(dev, "train.en", "a\n")...))
	wantError(t, err, "train.en has one language")
	_, err = Discover(folder(t, append(dev, "pairs.tsv", "caf\xe9\tक\n")...))
	wantError(t, err, "pairs.tsv, line 1", "not UTF-8")
	_, err = Discover(folder(t, append(dev, "valid.en", "a\n", "valid.hi", "क\n")...))
	wantError(t, err, "both look like")
	_, err = Discover(folder(t, "train.tsv", "a\tक\n", "dev.tsv", "id\tEnglish\tअनुवाद\n1\tb\tख\n"))
	wantError(t, err, "dev.tsv has one language", "name both in line 1")
	_, err = Discover(folder(t, "photo.jpg", ""))
	wantError(t, err, "no parallel text", "train.en and train.hi")
}

func TestDiscoverTakesEveryPartOfTheTrainingData(t *testing.T) {
	sources, err := Discover(folder(t, "train.en.00", "a\n", "train.hi.00", "क\n", "train.en.01", "b\n", "train.hi.01", "ख\n"))
	var got []string
	for _, source := range sources {
		set, _ := source.Load(enHi)
		got = append(got, pairs(set)...)
	}
	if err != nil || !slices.Equal(got, []string{"a=क", "b=ख"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestHeldOutTextIsNotTakenForTrainingData(t *testing.T) {
	for name, want := range map[string]string{
		"testset.tsv": Test, "TestData.csv": Test, "testing.tsv": Test, "dev_dataset.tsv": Dev, "eval.tsv": "eval",
		"test_data/pairs.tsv": Test, "Validation Set/en-hi/pairs.tsv": Dev,
		"train_test/pairs.tsv": Train, "latest/contest.tsv": Train, "dataset.tsv": Train,
	} {
		if got := splitOf("/my-test/"+name, "/my-test"); got != want {
			t.Errorf("%s is taken for %s, want %s", name, got, want)
		}
	}
	splits := []string{"train.tsv", "a\tक\n", "dev.tsv", "b\tख\n", "test.tsv", "c\tग\nd\tघ\n"}
	_, err := Discover(folder(t, append(splits, "raw/all.csv", "hi,en\nक,a\nग,c\nघ,d\n")...))
	wantError(t, err, "all.csv would be trained on", "2 of the 2 pairs", "test.tsv")
	if sources, err := Discover(folder(t, append(splits, "extra.tsv", "c\tग\ne\tच\n")...)); err != nil || len(sources) != 4 {
		t.Errorf("with further training data: got %v, %v", sources, err)
	}
}

func TestFind(t *testing.T) {
	root := folder(t,
		"wat/test.en", "a\n", "wat/test.hi", "क\n", "wat/test.ta", "க\n", "wat/dev.en", "b\n", "wat/dev.hi", "ख\n",
		"lines.txt", "Hindi, Tamil\n\nyes\nno\n", "train.tsv", "a\tक\nb\t\nc\tग\n", "sheet.csv", "English\n\"a, b\"\n",
		"numbered.csv", "id,en\n1,a\n", "blind.txt", "1\t1\t1\t1\t1\ta ball\n", "hindi.txt", "क\n", "russian.tsv", "мяч\tball\n")
	for _, c := range []struct{ name, direction, want string }{
		{"wat/test.en", "en-hi", "[a=क] true"},
		{"wat/test.en", "hi-en", "[क=a] true"},
		{"wat/test", "hi-ta", "[क=க] true"},
		{"wat", "en-ta", "[a=க] true"},
		{"wat/test.en", "en-ml", "[a=] false"},
		{"lines.txt", "en-hi", "[Hindi, Tamil= = yes= no=] false"},
		{"train.tsv", "en-hi", "[a=क b= c=ग] true"},
		{"sheet.csv", "en-hi", "[a, b=] false"},
		{"numbered.csv", "en-hi", "[a=] false"},
		{"blind.txt", "en-hi", "[a ball=] false"},
		{"russian.tsv", "en-ru", "[ball=мяч] true"},
		{"wat", "en-hi", "several en-hi sets"},
		{"train.tsv", "en-ml", "no en-ml text"},
		{"hindi.txt", "en-hi", "Devanagari script"},
	} {
		d, _ := ParseDirection(c.direction)
		source, err := Find(filepath.Join(root, c.name), d)
		var set Set
		if err == nil {
			set, err = source.Load(d)
		}
		if got := fmt.Sprint(pairs(set), source.HasReferences(), err); !strings.Contains(got, c.want) || err == nil && source.Split == Train {
			t.Errorf("%s as %s: got %s (%s), want %s", c.name, d, got, source, c.want)
		}
	}
}

func FuzzFileName(f *testing.F) {
	f.Add("IITB.en-hi.hi.2.txt.gz")
	f.Fuzz(func(t *testing.T, name string) {
		path := filepath.Join("/data", name)
		file, ok := parseLineFile(path, nil)
		if ok && !languageCode.MatchString(file.language) {
			t.Fatalf("got %+v, corpus %q", file, corpusOf(path))
		}
		if !slices.Contains([]string{Train, Dev, Test, Challenge, "devtest", "eval", "heldout"}, splitOf(path, "/")) || corpusOf(path) == "" {
			t.Fatalf("got split %q, corpus %q", splitOf(path, "/"), corpusOf(path))
		}
	})
}
