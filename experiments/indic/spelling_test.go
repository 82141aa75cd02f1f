package indic

import (
	"maps"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"
)

func TestUnify(t *testing.T) {
	for text, want := range map[string]string{
		"\u095b\u0930":                 "\u091c\u093c\u0930", // Hindi za
		"\u09b9\u09df":                 "\u09b9\u09af\u09bc", // Bengali ya
		"\u0995\u09c7\u09be":           "\u0995\u09cb",       // two-part o
		"\u0c95\u0cc6\u0cc2\u0cd5":     "\u0c95\u0ccb",       // three-part ō
		"\u0c95\u0cca\u0cd5":           "\u0c95\u0ccb",
		"അവ\u0d28\u0d4d\u200d.":        "അവ\u0d7b.",
		"എ\u0d7b\u0d4d\u0d31െ":         "എ\u0d28\u0d4d\u0d31െ",
		"হঠা\u09a4\u09cd\u200d":        "হঠা\u09ce",
		"दुस\u0930\u094d\u200dया":      "दुस\u0931\u094dया",
		"അവ\u0d28\u0d4d\u200c":         "അവ\u0d28\u0d4d\u200c", // ZWNJ asks for a visible virama: another word
		"क्\u200dष cafe\u0301 \xe0 ＡＢ": "क्\u200dष cafe\u0301 \xe0 ＡＢ",
	} {
		if got := Unify(text); got != want {
			t.Errorf("Unify(%+q) = %+q, want %+q", text, got, want)
		}
	}
}

func TestUnifyAgreesWithNFCOnEveryIndicCharacter(t *testing.T) {
	for r := rune(firstIndic); isIndic(r); r++ {
		for _, text := range []string{string(r), norm.NFD.String(string(r))} {
			if got, want := Unify(text), norm.NFC.String(text); got != want {
				t.Errorf("Unify(%+q) = %+q, want %+q", text, got, want)
			}
		}
	}
}

// spelt draws words that are full of letters with several encodings.
func spelt() *rapid.Generator[string] {
	pieces := []string{"a", " ", "क", "ক", "ക"}
	for _, l := range letters {
		for _, f := range l.forms {
			pieces = append(pieces, f.text)
		}
	}
	return rapid.Map(rapid.SliceOf(rapid.SampledFrom(pieces)), func(pieces []string) string { return strings.Join(pieces, "") })
}

func TestSpellingsChangeOnlyTheEncoding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spelling, text := LearnSpelling([]string{spelt().Draw(t, "dev")}), spelt().Draw(t, "text")
		written := spelling.Apply(text)
		if Unify(written) != Unify(text) || Unify(Unify(text)) != Unify(text) {
			t.Fatalf("%+q became %+q", text, written)
		}
		if again := LearnSpelling([]string{written}).Apply(Unify(written)); again != written {
			t.Fatalf("a consistent text %+q came back as %+q", written, again)
		}
	})
}

func TestLearntSpellingFollowsTheMajorityAndSurvivesTOML(t *testing.T) {
	learnt := LearnSpelling([]string{"\u09df \u09df \u09df \u09af\u09bc \u09a1\u09bc", "\u0d28\u0d4d\u200d"})
	saved, err := toml.Marshal(learnt)
	if err != nil || HasIndic(string(saved)) {
		t.Fatalf("saved as %s, %v", saved, err)
	}
	var spelling Spelling
	if err := toml.Unmarshal(saved, &spelling); err != nil || !maps.Equal(spelling, learnt) {
		t.Fatalf("read back %v, %v", spelling, err)
	}
	for text, want := range map[string]string{
		"\u09af\u09bc": "\u09df",             // three to one
		"\u09dc":       "\u09a1\u09bc",       // seen only in parts
		"\u09a2\u09bc": "\u09dd",             // unseen, so it follows the other Bengali nukta letters
		"\u0d7c":       "\u0d30\u0d4d\u200d", // unseen, so it follows the other chillu
		"\u095b":       "\u091c\u093c",       // nothing is known of its script
	} {
		if got := spelling.Apply(text); got != want {
			t.Errorf("Apply(%+q) = %+q, want %+q", text, got, want)
		}
	}
}

func FuzzUnify(f *testing.F) {
	f.Add("\u0d28\u0d4d\u200d\u0d4d\u0d31 \u0cc6\u0cc2\u0cd5 \u0930\u093c\u094d \xe0\xa4")
	f.Fuzz(func(t *testing.T, text string) {
		if unified := Unify(text); Unify(unified) != unified {
			t.Fatalf("%+q gives %+q, then %+q", text, unified, Unify(unified))
		}
		if got := Romanise(text); !HasIndic(text) && got != text {
			t.Fatalf("%+q was romanised as %+q", text, got)
		}
	})
}
