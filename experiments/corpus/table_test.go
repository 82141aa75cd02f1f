package corpus

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestTablesAsPeopleSaveThem(t *testing.T) {
	const tabs = "Hindi, Tamil, English\tभाषाएँ\nsay \"hi\"\tनमस्ते कहो\na ball\tएक गेंद\n"
	const commas = "\"Hindi, Tamil, English\",भाषाएँ\r\n\"say \"\"hi\"\"\",नमस्ते कहो\r\na ball,एक गेंद\r\n"
	semicolons := strings.NewReplacer(`",`, `";`, "l,एक", "l;एक").Replace(commas)
	want := []string{"Hindi, Tamil, English=भाषाएँ", `say "hi"=नमस्ते कहो`, "a ball=एक गेंद"}
	for name, content := range map[string]string{
		"dev plain.tsv":          tabs,
		"dev empty rows.tsv":     "\n" + strings.ReplaceAll(tabs, "\n", "\t\n\t\t\n"),
		"dev header.tsv":         "EN\tHI\n" + tabs,
		"dev title.tsv":          "My corpus\n\nEnglish Text\tHindi Text\n" + tabs,
		"dev roles.TSV":          "source\ttarget\n" + tabs,
		"dev written as CSV.tsv": "en\thi\n" + strings.Replace(tabs, `say "hi"`, `"say ""hi"""`, 1),
		"dev from Excel.tsv":     strings.NewReplacer(`",`, "\"\t", "l,एक", "l\tएक", "say ", "say\n").Replace(commas),
		"dev few notes.tsv":      "en\thi\tnote\n" + strings.Replace(tabs, "\n", "\tcheck\n", 1),
		"dev text.tsv":           "Text\tTranslation\n" + tabs,
		"dev output.tsv":         "source\treference\ttranslation\n" + strings.ReplaceAll(tabs, "\n", "\tग़लत\n"),
		"dev machine.tsv":        "en\thi\tMT\n" + strings.ReplaceAll(tabs, "\n", "\tग़लत\n"),
		"dev all quoted.tsv":     "\"Hindi, Tamil, English\"\t\"भाषाएँ\"\n\"say \"\"hi\"\"\"\t\"नमस्ते कहो\"\n\"a ball\"\t\"एक गेंद\"\n",
		"dev other order.tsv":    "id\thi\tnote\ten\n1\tभाषाएँ\t\tHindi, Tamil, English\n2\tनमस्ते कहो\tx\tsay \"hi\"\n3\tएक गेंद\t\ta ball\n",
		"dev both names.tsv":     "Source (English)\tHindi translation\n" + tabs,
		"dev serial.tsv":         "Sr.\tEnglish\tHindi\n1\t" + strings.Replace(tabs, "\n", "\n2\t", 2),
		"dev origin.tsv":         "source\ten\thi\nweb\t" + strings.Replace(tabs, "\n", "\nweb\t", 2),
		"dev plain.csv":          commas,
		"dev bom.csv":            "\ufeffenglish,hindi\r\n" + commas + ",\r\n",
		"dev spaces.csv":         "en, hi\n" + strings.ReplaceAll(commas, `",`, `", `),
		"dev line break.csv":     strings.Replace(commas, "say ", "say\r\n", 1),
		"dev semicolons.csv":     "sep=;\nen;hi\n" + semicolons,
		"dev misnamed.tsv":       semicolons,
	} {
		if set, err := loadOnly(t, enHi, name, content); err != nil || !slices.Equal(pairs(set), want) || len(set.Problems) > 0 {
			t.Errorf("%s: got %q, %q, %v", name, pairs(set), faults(set), err)
		}
	}
}

func TestVisualGenomeAsPeopleSaveIt(t *testing.T) {
	const rows = "7\t1\t2\t3\t4\ta ball\tगेंद\n8\t5\t6\t7\t8\ta box\tडिब्बा\n"
	for name, content := range map[string]string{
		"dev title.txt":  "Hindi Visual Genome 1.1\n\n" + rows,
		"dev header.txt": "image_id\tX\tY\tWidth\tHeight\tEnglish Text\tHindi Text\n" + rows,
		"dev.csv":        strings.ReplaceAll(rows, "\t", ","),
		"dev quoted.txt": strings.Replace(rows, "a ball", "\"a\nball\"", 1),
		"DEV.TXT":        strings.Replace(rows, "\t", ".0\t", 5),
	} {
		set, err := loadOnly(t, enHi, name, content)
		if err != nil || !slices.Equal(pairs(set), []string{"a ball=गेंद", "a box=डिब्बा"}) || set.Rows[0].Image != "7" || set.Rows[0].Box.Max.Y != 6 {
			t.Errorf("%s: got %+v, %v", name, set, err)
		}
	}
}

func TestAmbiguousTablesNameTheCause(t *testing.T) {
	const rows = "a ball\tगेंद\na box\tडिब्बा\n"
	for content, want := range map[string]string{
		"col_a\tcol_b\n" + rows:            "line 1 looks like a header",
		"My corpus\n" + rows:               "line 1: expected 2 columns, found 1",
		"My corpus\t\n" + rows:             "line 1: the first row has no translation",
		"1\ta\tक\n2\tb\tख\n":               "more than two columns and no header",
		"key\tutterance\nu1\ta\nu2\tb\n":   "cannot tell the languages",
		"a ball\tein Ball\n":               "cannot tell the languages",
		"id\ten\thi\n1\ta\tक\nTotal\t\t\n": "line 3: the row has no text",
	} {
		_, err := loadOnly(t, enHi, "dev.tsv", content)
		wantError(t, err, want)
	}
	_, err := loadOnly(t, enHi, "dev.csv", "en,hi\na,क\n\"open,ख\nc,ग\n")
	wantError(t, err, "dev.csv, line 3", "quote")
}

func TestALanguageMayFillFewRowsOfATable(t *testing.T) {
	sources, err := Discover(folder(t, "train.tsv", "en\thi\tta\na\tक\t\nb\tख\nc\tग\nd\t\tக\n"))
	if err != nil || len(sources) != 2 {
		t.Fatalf("got %v, %v", sources, err)
	}
	for i, want := range [][]string{{"a=क", "b=ख", "c=ग"}, {"d=க"}} {
		if set, err := sources[i].Load(sources[i].Direction()); err != nil || !slices.Equal(pairs(set), want) {
			t.Errorf("%s: got %q, %v", sources[i], pairs(set), err)
		}
	}
}

func TestDeclareChecksTheColumns(t *testing.T) {
	path := filepath.Join(folder(t, "t.tsv", "eng_Latn\tsat_Olck\tref2\na\tᱟ\tᱛ\n"), "t.tsv")
	source, err := Declare("mine", Train, []string{"eng_Latn", "sat_Olck"}, []string{path})
	if err != nil {
		t.Fatal(err)
	}
	if set, err := source.Load(source.Direction()); err != nil || !slices.Equal(pairs(set), []string{"a=ᱟ"}) {
		t.Errorf("got %q, %v", pairs(set), err)
	}
	path = filepath.Join(folder(t, "t.tsv", "en\thi\na\tक\n"), "t.tsv")
	_, err = Declare("mine", Train, []string{"en", "ta"}, []string{path})
	wantError(t, err, "line 1: the header has no column named ta")
}

func FuzzTable(f *testing.F) {
	f.Add(flawedRegions, false)
	f.Add("title\nid;en;hi;ref2\n1;\"a \"\"b\"\"\n\";क;ख\n", true)
	f.Add("id\ttext\n1\t\"क, \"\"ख\"\"\nग\"\n", false)
	f.Add("source\tx\ty\tw\th\timage\na\t1\t2\t3\t4\t5\n", false)
	f.Fuzz(func(t *testing.T, content string, csv bool) {
		name := map[bool]string{false: "t.tsv", true: "t.csv"}[csv]
		path := filepath.Join(folder(t, name, content), name)
		sources, _ := Discover(path)
		if source, err := Find(path, enHi); err == nil {
			sources = append(sources, source)
		}
		if source, err := DeclareMonolingual("news", nil, path); err == nil {
			sources = append(sources, source)
		}
		for _, source := range sources {
			set, _ := source.Load(source.Direction())
			previous := 0
			for _, row := range set.Rows {
				if row.Line <= previous || strings.Contains(row.Source+row.Target, "\n") {
					t.Fatalf("after line %d came %+v", previous, row)
				}
				previous = row.Line
			}
		}
	})
}

func TestRowsMarkedAsHeldOutAreNotTrainedOn(t *testing.T) {
	const rows = "en,hi,split\na ball,गेंद,train\n"
	if set, err := loadOnly(t, enHi, "pairs.csv", rows); err != nil || len(set.Rows) != 1 {
		t.Errorf("got %+v, %v", set, err)
	}
	if _, err := loadOnly(t, enHi, "pairs.csv", rows+"a box,डिब्बा,Test\n"); err == nil || !strings.Contains(err.Error(), "line 3 is marked as test") {
		t.Error(err)
	}
}
