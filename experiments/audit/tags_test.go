package audit

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"anuvad/experiments/scenes"
)

func TestTagsOfOtherPhotosAreNoticed(t *testing.T) {
	all := scenes.Generate(1, "dev")
	for _, c := range []struct {
		rows, shift int
		want        string
	}{{100, 0, TagsFit}, {100, 1, TagsMisplaced}, {3, 1, TagsUnclear}} {
		text := "en\thi\n"
		for i, scene := range all[:c.rows] {
			text += fmt.Sprintf("%s##%s\t%s\n", scene.Caption("en"), all[(i+c.shift)%len(all)].Tags()[0], scene.Caption("hi"))
		}
		path := filepath.Join(t.TempDir(), "dev.tsv")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		report, _ := check(t, path)
		expect(t, fmt.Sprint(c), report.Sets[0].Tags.Verdict, c.want)
	}
}

func TestTheRowThatKeepsAFileFromHavingTagsIsNamed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "dev.tsv")
	if err := os.WriteFile(path, []byte("en\thi\na##cup\tक\nb\tख\nc##\tग\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	report, _ := check(t, path)
	if problems := report.Sets[0].Problems; len(problems) != 1 || problems[0].Line != 3 {
		t.Errorf("got %v", problems)
	}
}

func TestSiloNLPsMalayalamTagsAreMisplaced(t *testing.T) {
	for name, want := range map[string]string{"dev.en.hi.tagged.tsv": TagsFit, "dev_obj_tags.tsv": TagsFit, "dev.en.ml.tagged.tsv": TagsMisplaced} {
		report, _ := check(t, realData(t, filepath.Join("formats", name)))
		expect(t, name, report.Sets[0].Tags.Verdict, want)
	}
}
