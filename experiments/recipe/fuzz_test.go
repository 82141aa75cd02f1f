package recipe

import (
	"bytes"
	"reflect"
	"testing"
)

// The form for a new run shows settings as one line, which must give them back.
func FuzzSets(f *testing.F) {
	f.Add(`seed=1,2 notice="two words" data.path='my data' phase.1.corpora=[[a], [b,'c']] train.learning_rate=.5`)
	f.Fuzz(func(t *testing.T, line string) {
		sets := SplitSets(line)
		for _, assignment := range sets {
			if key, value, err := parseSet(assignment); err == nil && (key == "" || value == nil) {
				t.Fatalf("%q sets %q to %v", assignment, key, value)
			}
		}
		if again := SplitSets(JoinSets(sets)); len(sets) > 0 && !reflect.DeepEqual(again, sets) {
			t.Fatalf("%q came back as %q", sets, again)
		}
	})
}

// A run's recipe is written again when a resume changes it, and must then read the same.
func FuzzResolvedRecipe(f *testing.F) {
	plan, err := Expand(Request{Recipe: "scenes", Sets: []string{"data.languages=hi"}})
	if err != nil {
		f.Fatal(err)
	}
	seed, _ := plan.Runs[0].TOML()
	f.Add(string(seed))
	f.Fuzz(func(t *testing.T, text string) {
		resolved, err := parseResolved(text)
		if err != nil {
			return
		}
		written, err := resolved.TOML()
		if err != nil {
			t.Fatal(err)
		}
		resolved, err = parseResolved(string(written))
		if again, _ := resolved.TOML(); err != nil || !bytes.Equal(again, written) {
			t.Fatalf("%s\ncame back as\n%s\n%v", written, again, err)
		}
	})
}
