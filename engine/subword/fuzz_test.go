package subword

import (
	"bytes"
	"testing"
	"unicode/utf8"
)

func FuzzTrim(f *testing.F) {
	piece := func(text string) string {
		return "\x0a" + string(rune(len(text)+2)) + "\x0a" + string(rune(len(text))) + text
	}
	f.Add([]byte(piece("<unk>") + piece("<s>") + piece("</s>") + piece("▁red") + piece("लाल") + "\x12\x02\x18\x01"))
	f.Fuzz(func(t *testing.T, model []byte) {
		latin := func(r rune) bool { return r < utf8.RuneSelf }
		trimmed, err := Trim(model, latin)
		if err != nil {
			return
		}
		whole, _ := Trim(model, func(rune) bool { return true })
		if again, err := Trim(trimmed, latin); err != nil || !bytes.Equal(again, trimmed) || !bytes.Equal(whole, model) {
			t.Fatalf("it became %q, then %q, %v; with every letter wanted, %q", trimmed, again, err, whole)
		}
	})
}
