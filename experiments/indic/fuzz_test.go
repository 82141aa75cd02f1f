package indic

import (
	"testing"
	"unicode/utf8"
)

func FuzzRomanise(f *testing.F) {
	f.Add("क्\u200cष ज़्ञ ਪੱਕਾ അവന്\u200d ஃப ো a")
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			t.Skip("no reader gives such a line")
		}
		if roman := Romanise(text); !utf8.ValidString(roman) || !HasIndic(text) && roman != text || Romanise(roman) != roman {
			t.Fatalf("got %q, and then %q", roman, Romanise(roman))
		}
	})
}
