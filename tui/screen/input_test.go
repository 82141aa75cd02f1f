package screen_test

import (
	"strings"
	"testing"

	"anuvad/tui/screen"
	"anuvad/tui/screen/screentest"
)

func TestEditing(t *testing.T) {
	for _, test := range []struct{ text, keys, want string }{
		{"स्थिति", "left", "स्थि|ति"},
		{"स्थिति", "home right", "स्थि|ति"},
		{"स्थिति", "home delete", "|ति"},
		{"स्थिति", "backspace", "स्थित|"},
		{"ಕ್ಷಮೆ", "left left", "|ಕ್ಷಮೆ"},
		{"a red bus", "ctrl+w", "a red |"},
		{"a red bus", "alt+b alt+b alt+f ctrl+k", "a red|"},
		{"a red bus", "alt+b ctrl+u", "|bus"},
		{"", "left right backspace delete", "|"},
		{"one\r\ntwo\tthree\x1b\r\n", "", "one two three|"},
	} {
		var in screen.Input
		in.Insert(test.text)
		for key := range strings.FieldsSeq(test.keys) {
			screen.Dispatch(in.Keys(), key)
		}
		if in.Insert("|"); in.Text() != test.want {
			t.Errorf("%q with %s gave %q, want %q", test.text, test.keys, in.Text(), test.want)
		}
	}
}

func TestLongInputScrollsToItsCaretAndHasALimit(t *testing.T) {
	var in screen.Input
	in.Insert(strings.Repeat("word ", 50) + "last")
	c := canvas(20, 1, screen.TerminalText)
	in.Draw(c, true)
	if text := screentest.Text(c.Frame()); !strings.HasSuffix(text, "word last\n") {
		t.Errorf("it shows %q", text)
	}
	if before := in.Text(); in.Insert(strings.Repeat("x", screen.MaxInput)) || in.Text() != before {
		t.Error("a paste past the limit went in")
	}
}
