package recipe

import (
	"image"
	"path/filepath"
	"testing"

	"anuvad/experiments/corpus"
)

func reservedBy(t *testing.T, request Request) Reserved {
	t.Helper()
	plan, err := Expand(request)
	if err != nil {
		t.Fatal(err)
	}
	reserved, err := plan.Runs[len(plan.Runs)-1].Reserved()
	if err != nil {
		t.Fatal(err)
	}
	return reserved
}

func TestAMultilingualModelReservesRegionsAndNotTheirWords(t *testing.T) {
	dir := t.TempDir()
	for language, word := range map[string]string{"hindi": "बस", "bengali": "বাস"} {
		write(t, filepath.Join(dir, language, language+"-visual-genome-train.txt"), "1\t0\t0\t5\t5\ta bus\t"+word+"\n")
		write(t, filepath.Join(dir, language, language+"-visual-genome-dev.txt"), "2\t0\t0\t5\t5\ta bus\t"+word+"\n")
	}
	write(t, filepath.Join(dir, "bengali", "bengali-visual-genome-test.txt"), "3\t1\t1\t5\t5\ta red bus\tলাল বাস\n")
	multilingual, bilingual := reservedBy(t, Request{Recipe: "scenes", Data: dir}), reservedBy(t, Request{Recipe: "vg-paper", Data: dir})
	held, other := image.Rect(1, 1, 6, 6), image.Rect(0, 0, 5, 5)
	for _, c := range []struct {
		row  corpus.Row
		want bool
	}{
		{corpus.Row{Image: "3", Box: held, Source: "a red bus", Target: "लाल बस"}, true},
		{corpus.Row{Image: "3", Box: held, Source: "लाल बस", Target: "A red bus."}, true},
		{corpus.Row{Image: "3", Box: other, Source: "a red bus", Target: "लाल बस"}, false},
		{corpus.Row{Image: "4", Box: held, Source: "a red bus", Target: "लाल बस"}, false},
		{corpus.Row{Source: "a red bus", Target: "लाल बस"}, false},
	} {
		if multilingual.Has(c.row) != c.want || bilingual.Has(c.row) {
			t.Errorf("%+v is reserved by the multilingual model: %t; by a bilingual one: %t", c.row, multilingual.Has(c.row), bilingual.Has(c.row))
		}
	}
}

func TestAMultilingualModelReservesTheEnglishOfRowsWithNoPhoto(t *testing.T) {
	reserved := reservedBy(t, Request{Recipe: "tag-setups", Data: wat(t, "hi", "ta")})
	if !reserved.Has(corpus.Row{Source: "वाक्य", Target: "deven 3"}) || reserved.Has(corpus.Row{Source: "pmien 3", Target: "वाक्य"}) {
		t.Errorf("the last phase reserves %v", reserved)
	}
}
