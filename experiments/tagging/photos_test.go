package tagging

import (
	"slices"
	"testing"
)

func TestNamedListsEachPhotoOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, path := range []string{"a/1.jpg", "a/1.PNG", "a/notes.txt", "a/._1.jpg", "a/b/2.jpg", "a/b/c/3.jpg", "scan", "text/notes.txt"} {
		write(t, path, "")
	}
	photos, missing, err := Named([]string{"./a/1.jpg", "absent.jpg", "a", "scan"})
	want := []Photo{{ID: "1", Path: "./a/1.jpg"}, {ID: "1", Path: "a/1.PNG"}, {ID: "2", Path: "a/b/2.jpg"}, {ID: "scan", Path: "scan"}}
	if err != nil || !slices.Equal(photos, want) || len(missing) != 1 || missing[0].String() != "absent.jpg does not exist" {
		t.Errorf("got %v, %v, %v", photos, missing, err)
	}
	_, _, err = Named([]string{"text"})
	wantError(t, err, "text has no .jpg")
	_, _, err = Named([]string{"absent.jpg"})
	wantError(t, err, "absent.jpg does not exist")
}

func TestACorpusIsJoinedToItsPhotosByImageID(t *testing.T) {
	dir := t.TempDir()
	row := func(id string) string { return id + "\t0\t0\t5\t5\ta ball\tगेंद\n" }
	train, dev := dir+"/vg/hindi-visual-genome-train.txt", dir+"/vg/hindi-visual-genome-dev.txt"
	write(t, train, row("7")+row("8")+row("7")+row("9"))
	write(t, dev, row("9")+row("5"))
	_, _, err := OfCorpus(dir+"/vg", nil)
	wantError(t, err, "none of the 4 photos")
	_, _, err = OfCorpus(dir+"/vg", []string{dir + "/absent"})
	wantError(t, err, "cannot be listed")

	seven, nine := dir+"/vg/images/7.jpg", dir+"/vg/hindi-visual-genome-dev.images/9.jpg"
	for _, path := range []string{seven, nine, dir + "/vg/images/6.jpg"} {
		write(t, path, "")
	}
	photos, missing, err := OfCorpus(dir+"/vg", nil)
	if want := []Photo{{"7", seven, train, 1}, {"9", nine, train, 4}}; err != nil || !slices.Equal(photos, want) {
		t.Errorf("got %v, %v", photos, err)
	}
	if len(missing) != 2 || missing[1].String() != dev+`, line 2: there is no photo of image "5"` {
		t.Errorf("missing are %v", missing)
	}

	write(t, dir+"/text/train.tsv", "a ball\tगेंद\n")
	_, _, err = OfCorpus(dir+"/text", nil)
	wantError(t, err, "name no photos")
}
