package client

import (
	"slices"
	"strings"
	"testing"

	"anuvad/experiments/textfile/textfiletest"
)

func TestStreamTakesInputAsPeopleSaveIt(t *testing.T) {
	const text = "a\rb\n\nलाल\u2028c\n"
	c, model := fakeClient(t), fakeModel(t)
	for kind, content := range textfiletest.Encodings(text) {
		var got []string
		if err := c.Stream(t.Context(), model, strings.NewReader(content), "input", collect(&got)); err != nil || !slices.Equal(got, []string{"A\rB", "", "लाल\u2028C"}) {
			t.Errorf("%s: got %q, %v", kind, got, err)
		}
	}
	wantError(t, c.Stream(t.Context(), model, strings.NewReader(textfiletest.Gzip(text)), "input", collect(new([]string))), "unpack it")
}
