package corpus

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"pgregory.net/rapid"
)

func TestSourceSurvivesTOML(t *testing.T) {
	for _, want := range []Source{Scenes(3)[1], {
		Corpus: "pmi", Split: Dev, Languages: []string{"en", "hi"}, Format: Lines, Files: []string{"a", "b"},
		References: []string{"c"}, Weight: 0.5, HoldOut: &HoldOut{Seed: 1, Dev: 2}, Checksum: "sha256:00",
	}} {
		var got Source
		text, _ := toml.Marshal(want)
		if err := toml.Unmarshal(text, &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s came back as %+v, %v", text, got, err)
		}
	}
}

func TestDirection(t *testing.T) {
	var scores map[Direction]int
	if err := json.Unmarshal([]byte(`{"en-hi":1,"hin_Deva-en":2}`), &scores); err != nil || !maps.Equal(scores, map[Direction]int{enHi: 1, {"hin_Deva", "en"}: 2}) {
		t.Errorf("got %v, %v", scores, err)
	}
	for _, text := range []string{"", "en", "en-", "en-EN", "en-hi-ta", "../x-hi"} {
		_, err := ParseDirection(text)
		wantError(t, err, "like en-hi")
	}
}

func TestValidateNamesTheFault(t *testing.T) {
	for want, spoil := range map[string]func(*Source){
		"two codes":           func(s *Source) { s.Languages = s.Languages[:1] },
		"not a direction":     func(s *Source) { s.Languages[1] = "en" },
		"weight is -1":        func(s *Source) { s.Weight = -1 },
		`format "xml"`:        func(s *Source) { s.Format = "xml" },
		"0 files for 2":       func(s *Source) { s.Format = Lines },
		"a hold-out takes":    func(s *Source) { s.HoldOut = &HoldOut{Dev: -1} },
		"scenes have the lan": func(s *Source) { s.Languages[1] = "ta" },
	} {
		source := Scenes(1)[0]
		spoil(&source)
		wantError(t, source.Validate(), want)
	}
}

func TestChecksumNoticesAChangeButNotAMove(t *testing.T) {
	discover := func() Source {
		sources, err := Discover(folder(t, "train.en", "a\n", "train.hi", "क\n"))
		if err != nil {
			t.Fatal(err)
		}
		return sources[0]
	}
	moved := discover()
	if moved.Checksum, _ = discover().Sum(); moved.Checksum == "" || moved.Verify() != nil {
		t.Fatalf("%q: %v", moved.Checksum, moved.Verify())
	}
	if err := os.WriteFile(moved.Files[1], []byte("ख\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	wantError(t, moved.Verify(), "has changed", "train.hi")

	reseeded := Scenes(2)[1]
	reseeded.Checksum, _ = Scenes(1)[1].Sum()
	wantError(t, reseeded.Verify(), "has changed")
}

// held cuts numbered sentences by a hold-out, and returns the English of each split, sorted.
func held(t *testing.T, numbers []int, h HoldOut) (map[string][]string, error) {
	var table strings.Builder
	for i, n := range numbers {
		fmt.Fprintf(&table, "sentence %d\tवाक्य %d\n", n, i)
	}
	sources, err := Discover(folder(t, "pairs.tsv", table.String()))
	if err != nil {
		return nil, err
	}
	splits := map[string][]string{}
	for _, part := range sources[0].Hold(h) {
		set, err := part.Load(enHi)
		if err != nil {
			return nil, err
		}
		splits[part.Split] = slices.Sorted(slices.Values(set.Sources()))
	}
	return splits, nil
}

func TestHoldOutLeaksNothingAndIgnoresOrder(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		numbers := append(rapid.SliceOf(rapid.IntRange(0, 30)).Draw(r, "repeats"), 0, 1, 2, 3, 4, 5, 6, 7, 8)
		h := HoldOut{rapid.Int64().Draw(r, "seed"), rapid.IntRange(1, 4).Draw(r, "dev"), rapid.IntRange(0, 4).Draw(r, "test")}
		splits, err := held(t, numbers, h)
		if err != nil || len(splits[Dev]) != h.Dev || len(splits[Test]) != h.Test {
			r.Fatalf("got %v, %v", splits, err)
		}
		for _, n := range numbers {
			homes := 0
			for _, texts := range splits {
				if slices.Contains(texts, fmt.Sprint("sentence ", n)) {
					homes++
				}
			}
			if homes != 1 {
				r.Fatalf("sentence %d is in %d splits", n, homes)
			}
		}
		slices.Reverse(numbers)
		if again, _ := held(t, numbers, h); !reflect.DeepEqual(again, splits) {
			r.Fatalf("reversed, %v became %v", splits, again)
		}
	})
}

func TestHoldOutDependsOnItsSeedAndLeavesSomeTrainingData(t *testing.T) {
	numbers := []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9}
	first, _ := held(t, numbers, HoldOut{Seed: 1, Dev: 3})
	second, _ := held(t, numbers, HoldOut{Seed: 2, Dev: 3})
	if slices.Equal(first[Dev], second[Dev]) {
		t.Errorf("both seeds hold out %q", first[Dev])
	}
	_, err := held(t, numbers, HoldOut{Dev: 10})
	wantError(t, err, "10 different sentences, too few to hold out 10")
}

func TestAnUnknownFormatIsToldEveryKnownOne(t *testing.T) {
	err := Source{Corpus: "news", Split: Train, Languages: []string{"en", "hi"}, Format: "xml"}.Validate()
	wantError(t, err, `"xml"`, "lines, table, visual-genome, monolingual and scenes")
}
