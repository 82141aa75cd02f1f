package audit

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"testing"
	"testing/fstest"
)

func TestPhotosAndBoxesAreCheckedByRow(t *testing.T) {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 20, 10))); err != nil {
		t.Fatal(err)
	}
	text := ""
	for _, cells := range []string{"1\t0\t0\t20\t10", "2\t0\t0\t5\t5", "1\t15\t5\t9\t9", "1\t0\t10\t5\t5", "1\t0\t0\t0\t5", "3\t0\t0\t5\t5", "1\t-9\t0\t5\t5"} {
		text += cells + "\ta ball\tगेंद\n"
	}
	root := t.TempDir()
	if err := os.CopyFS(root, fstest.MapFS{
		"vg/hindi-visual-genome-train.txt": {Data: []byte(text)},
		"photos/1.png":                     {Data: picture.Bytes()},
		"photos/2.png":                     {Data: picture.Bytes()[:picture.Len()-20]}, // its header is whole
	}); err != nil {
		t.Fatal(err)
	}
	report, _ := check(t, root+"/vg", root+"/photos")
	set := report.Sets[0]
	expect(t, "photos", *set.Photos, Photos{Found: 5, Missing: 1, Broken: 1, MissingLines: []int{6}, EmptyBoxes: 1, Outside: 2, Clamped: 1})
	var faults []string
	for _, p := range set.Problems {
		faults = append(faults, fmt.Sprint(p.Line, " ", p.Fault))
	}
	expect(t, "faults", faults, []string{"2 photo", "4 box", "5 box", "7 box", "7 box"})
	expect(t, "bad rows", set.BadRows, 4)

	report, _ = check(t, root+"/vg")
	expect(t, "without photos", *report.Sets[0].Photos, Photos{Missing: 7, MissingLines: []int{1, 2, 3, 4, 5}, EmptyBoxes: 1})
	if _, err := Check(root+"/vg", []string{root + "/absent"}, nil, func(string) {}); err == nil {
		t.Error("a folder that is not there was accepted")
	}
}
