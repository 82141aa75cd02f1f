package printable

import "testing"

func TestTextCannotActOnATerminal(t *testing.T) {
	for text, want := range map[string]string{
		"a\x1b[2Jb\u009b\x7f":  "a\ufffd[2Jb\ufffd\ufffd",
		"a\u202eb\u2066\u061c": "a\ufffdb\ufffd\ufffd",
		"a\tb\r\u2028c\nd\xff": "a b  c d\ufffd",
		"അവന്\u200d क्\u200cष": "അവന്\u200d क्\u200cष",
	} {
		if got := Line(text); got != want {
			t.Errorf("Line(%q) = %q, want %q", text, got, want)
		}
	}
	if got := Lines("a\r\nb"); got != "a \nb" {
		t.Errorf("Lines gave %q", got)
	}
}
