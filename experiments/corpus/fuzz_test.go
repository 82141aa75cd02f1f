package corpus

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func FuzzTagFile(f *testing.F) {
	f.Add("11\tcup,dining table\n12.jpg\n")
	f.Add("My tags\nid;en;obj_tags\n11.0;\"a \"\"b\"\"\n\";\"['cup', 'bowl']\"\n")
	f.Add("11,cup,bowl\n")
	f.Fuzz(func(t *testing.T, content string) {
		tags, err := ReadTags(filepath.Join(folder(t, "tags.tsv", content), "tags.tsv"))
		if err != nil && !strings.Contains(err.Error(), "tags.tsv") {
			t.Fatalf("%q does not name the file", err)
		}
		for id, own := range tags {
			odd := func(tag string) bool { return blank(tag) || strings.ContainsAny(tag, ",\n") }
			if id == "" || len(own) > MostTags || slices.ContainsFunc(own, odd) {
				t.Fatalf("image %q has %q", id, own)
			}
		}
	})
}

// A row of line-aligned files is that line of both, whatever they hold.
func FuzzAlignedFiles(f *testing.F) {
	f.Add("a\rb##cup,bowl\n\nc\u2028##\n", "क\nख\nग")
	bare := func(line string) string { return strings.TrimRight(strings.TrimLeft(line, "\ufeff"), "\r") }
	f.Fuzz(func(t *testing.T, english, hindi string) {
		set, _ := loadOnly(t, enHi, "test.en", "\ufeff"+english, "test.hi", "\ufeff"+hindi)
		sources, targets := strings.Split(english, "\n"), strings.Split(hindi, "\n")
		for i, row := range set.Rows {
			if row.Line != i+1 || !strings.HasPrefix(bare(sources[i]), row.Source) || row.Target != bare(targets[i]) {
				t.Fatalf("row %d is %+v", i+1, row)
			}
		}
	})
}

func FuzzDirection(f *testing.F) {
	f.Add("eng_Latn-hi")
	f.Fuzz(func(t *testing.T, text string) {
		if d, err := ParseDirection(text); err == nil && (d.String() != text || strings.ContainsAny(text, "./ \n")) { // it names files
			t.Fatalf("got %q", d)
		}
	})
}
