package indic

import "testing"

func TestWrongScript(t *testing.T) {
	for _, c := range []struct {
		text, language string
		wrong          bool
	}{
		{"एक लाल गेंद", "hi", false},
		{"एक लाल गेंद", "mr", false},
		{"एक लाल गेंद", "bn", true},
		{"एक लाल गेंद", "en", true},
		{"दीवार पर STOP लिखा है", "hi", false},
		{"a red ball", "ml", true},
		{"বল।।।।", "bn", false}, // the danda is in the Devanagari block, but everyone's
		{"красный мяч", "en", true},
		{"é", "en", false},
		{"१२३, 45!", "ta", false},
		{"", "hi", false},
		{"एक लाल गेंद", "de", false},
	} {
		if got := WrongScript(c.text, c.language); got != c.wrong {
			t.Errorf("WrongScript(%q, %s) = %v", c.text, c.language, got)
		}
	}
}

func TestLanguagesAreKnownByCodeAndName(t *testing.T) {
	for _, code := range Languages {
		if got, ok := Code(Name(code)); !ok || got != code || Name(code) == code {
			t.Errorf("%s is named %s, which is %q", code, Name(code), got)
		}
	}
	if _, ok := Code("de"); ok || Name("de") != "de" {
		t.Error("another code must stand for itself")
	}
}
