package corpus

import (
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

var enHi = Direction{"en", "hi"}

// folder writes files, given as a path then its content, under a new folder named "मेरा data".
func folder(t testing.TB, files ...string) string {
	t.Helper()
	root := filepath.Join(t.TempDir(), "मेरा data")
	for file := range slices.Chunk(files, 2) {
		path := filepath.Join(root, file[0])
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(file[1]), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

// loadOnly reads the one source that is discovered among some files.
func loadOnly(t testing.TB, d Direction, files ...string) (Set, error) {
	t.Helper()
	sources, err := Discover(folder(t, files...))
	if err != nil {
		return Set{}, err
	}
	if len(sources) != 1 {
		t.Fatalf("found %v", sources)
	}
	return sources[0].Load(d)
}

func pairs(set Set) []string {
	var texts []string
	for _, row := range set.Rows {
		texts = append(texts, strings.Join(append([]string{row.Source, row.Target}, row.More...), "="))
	}
	return texts
}

func faults(set Set) []string {
	var texts []string
	for _, p := range set.Problems {
		texts = append(texts, fmt.Sprint(p.Line, " ", p.Fault, " ", p.Skipped))
	}
	return texts
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

const flawedRegions = "1\t10\t20\t30\t40\t\"a\" ball\tगेंद\r\n" +
	"2\t-1\t20\t30\t40\ta box\tडिब्बा\r\n" +
	"3\t10\t20\t\t40\ta cup\tप्याला\r\n" +
	"4\t10\t20\t30\t40a kite\tपतंग\tपतंग\r\n" +
	"5\t10\t20\t30\t40\ta big star तारा\tतारा\r\n" +
	"6\t10\t20\t30\t40\ta fish\t\r\n" +
	"7\t10\t20\t30\t40\tSTOP\tSTOP\r\n"

func TestTrainingDataLosesOnlyUnusableRows(t *testing.T) {
	set, err := loadOnly(t, enHi, "hindi-visual-genome-train.txt", flawedRegions+"8\t1\t2\t3\t4\ta\tक\tख\r\n")
	if err != nil {
		t.Fatal(err)
	}
	if want := []string{`"a" ball=गेंद`, "a box=डिब्बा", "a cup=प्याला", "a big star तारा=तारा", "STOP=STOP"}; !slices.Equal(pairs(set), want) {
		t.Errorf("got %q", pairs(set))
	}
	want := []string{"2 box false", "3 box false", "4 box false", "4 script true", "5 script false", "6 blank true", "8 columns true"}
	if !slices.Equal(faults(set), want) {
		t.Errorf("got %q", faults(set))
	}
	if first := set.Rows[0]; first.Image != "1" || first.Box != image.Rect(10, 20, 40, 60) || set.Rows[1].Box.Min.X != -1 || !set.Rows[2].Box.Empty() || set.Rows[3].Line != 5 {
		t.Errorf("got %+v", set.Rows)
	}
}

func TestOtherSplitsLoseNoRow(t *testing.T) {
	set, err := loadOnly(t, enHi, "hindi-visual-genome-dev.txt", flawedRegions)
	if err != nil || len(set.Rows) != 7 || len(set.Problems) != 6 || strings.Contains(fmt.Sprint(faults(set)), "true") {
		t.Errorf("got %q, %q, %v", pairs(set), faults(set), err)
	}
	_, err = loadOnly(t, enHi, "hindi-visual-genome-dev.txt", flawedRegions+"8\t1\t2\n")
	wantError(t, err, "dev.txt, line 8: expected 7 columns, found 3")

	set, err = loadOnly(t, enHi, "test.en", "a\n\nb\n", "test.hi", "क\n\nख\n")
	if err != nil || !slices.Equal(pairs(set), []string{"a=क", "=", "b=ख"}) {
		t.Errorf("got %q, %v", pairs(set), err)
	}
}

func TestLineFilesInEitherDirectionWithSeveralReferences(t *testing.T) {
	files := []string{"dev.en", "a\nb\n", "dev.hi", "क\nख\n", "dev.hi.10", "च\nछ\n", "dev.hi.2", "ग\nघ\n"}
	set, err := loadOnly(t, enHi, files...)
	if err != nil || !reflect.DeepEqual(set.References(), [][]string{{"क", "ख"}, {"ग", "घ"}, {"च", "छ"}}) || !slices.Equal(set.Sources(), []string{"a", "b"}) {
		t.Errorf("got %q, %v", pairs(set), err)
	}
	if set, err = loadOnly(t, enHi.Reverse(), files...); err != nil || !slices.Equal(pairs(set), []string{"क=a", "ख=b"}) {
		t.Errorf("reversed: got %q, %v", pairs(set), err)
	}
	if set, err = loadOnly(t, enHi.Reverse(), "dev.tsv", "hi\ten\ten2\nक\ta\tb\n"); err != nil || !slices.Equal(pairs(set), []string{"क=a=b"}) {
		t.Errorf("English references in a table: got %q, %v", pairs(set), err)
	}
	_, err = loadOnly(t, Direction{"en", "ta"}, files...)
	wantError(t, err, "no en-ta pairs")
}

func TestBrokenCorporaAreRefused(t *testing.T) {
	_, err := loadOnly(t, enHi, "train.en", "a\nb\nc\n", "train.hi", "क\n")
	wantError(t, err, "train.en has 3 lines", "train.hi has 1")
	_, err = loadOnly(t, enHi, "train.en", "क\nख\n", "train.hi", "a\nb\n")
	wantError(t, err, "2 of 2 rows are unusable", "order of its languages")
	_, err = loadOnly(t, enHi, "dev.en", "क\nख\n", "dev.hi", "a\nb\n")
	wantError(t, err, "English side of 2 of 2 rows", "order of the languages", "dev.en")
	_, err = loadOnly(t, enHi, "dev.csv", "en,hi\na,\nb,\n")
	wantError(t, err, "dev.csv has a blank side")
	_, err = loadOnly(t, enHi, "train.en", "", "train.hi", "")
	wantError(t, err, "no rows")
}

func TestScenesAreASourceLikeAnyOther(t *testing.T) {
	for _, source := range Scenes(7) {
		set, err := source.Load(source.Direction().Reverse())
		if err != nil || !source.Generated() || len(set.Rows) < 100 || !strings.Contains(set.Rows[0].Target, " ") || set.Rows[0].Box.Empty() {
			t.Errorf("%s: %d rows, %v", source, len(set.Rows), err)
		}
	}
}
