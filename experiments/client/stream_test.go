package client

import (
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"anuvad/experiments/messages"
	"anuvad/experiments/run/runtest"
)

func collect(into *[]string) func([]string, []messages.Translation) error {
	return func(_ []string, translations []messages.Translation) error {
		for _, translation := range translations {
			*into = append(*into, translation.Text)
		}
		return nil
	}
}

func TestStreamGivesALineForEachLine(t *testing.T) {
	c, model := fakeClient(t), fakeModel(t)
	rapid.Check(t, func(r *rapid.T) {
		lines := rapid.SliceOf(rapid.SampledFrom([]string{"", " ", "a", "लाल", "a\rb", "a\u2028b", "a\tb"})).Draw(r, "lines")
		ending := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(r, "ending")
		text := rapid.SampledFrom([]string{"", "\uFEFF"}).Draw(r, "mark")
		var got, want []string
		for _, line := range lines {
			text, want = text+line+ending, append(want, strings.ToUpper(line))
		}
		if err := c.Stream(t.Context(), model, strings.NewReader(text), "input", collect(&got)); err != nil || !slices.Equal(got, want) {
			r.Fatalf("got %q, %v; want %q", got, err, want)
		}
	})
}

func TestStreamAnswersBeforeTheNextLineComes(t *testing.T) {
	c, model := fakeClient(t), fakeModel(t)
	in, keyboard := io.Pipe()
	answers, done := make(chan string), make(chan error, 1)
	go func() {
		done <- c.Stream(t.Context(), model, in, "input", func(_ []string, translations []messages.Translation) error {
			answers <- translations[0].Text
			return nil
		})
	}()
	for _, line := range []string{"", "a", "a red ball"} {
		_, err := io.WriteString(keyboard, line+"\n")
		runtest.Check(t, err)
		select {
		case answer := <-answers:
			if answer != strings.ToUpper(line) {
				t.Errorf("%q gave %q", line, answer)
			}
		case <-time.After(time.Minute):
			t.Fatalf("%q was not answered", line)
		}
	}
	keyboard.Close()
	runtest.Check(t, <-done)
}

func TestStreamSendsAFileInFullChunksAndNamesTheLineAtFault(t *testing.T) {
	c, model := fakeClient(t), fakeModel(t)
	file := openFile(t, strings.Repeat("a\n", 2*chunkLines+2)+"refuse\n")
	var sizes []int
	err := c.Stream(t.Context(), model, file, "test.en", func(lines []string, _ []messages.Translation) error {
		sizes = append(sizes, len(lines))
		return nil
	})
	wantError(t, err, "test.en, line 8195: too long")
	if !slices.Equal(sizes, []int{chunkLines, chunkLines}) {
		t.Errorf("the chunks had %v lines", sizes)
	}
}

func TestStreamAnswersUpToALineThatIsNotText(t *testing.T) {
	var got []string
	err := fakeClient(t).Stream(t.Context(), fakeModel(t), strings.NewReader("a\n\xff\nb\n"), "input", collect(&got))
	wantError(t, err, "input, line 2")
	if !slices.Equal(got, []string{"A"}) {
		t.Errorf("got %q", got)
	}
}
