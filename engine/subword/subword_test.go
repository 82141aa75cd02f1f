package subword

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func corpus() (sentences []string) {
	words := strings.Fields("a red bus लाल बस है ചുവന്ന ബസ്\u200c അവന്\u200d লাল বাস \u09df")
	for i := range 500 {
		sentences = append(sentences, fmt.Sprint(words[i%len(words)], " ", words[i*7%len(words)], words[i/13%len(words)]))
	}
	return sentences
}

func learn(t *testing.T, kind string, size int) (*Vocabulary, []byte) {
	t.Helper()
	model, err := Learn(corpus(), kind, size)
	if err != nil {
		t.Fatal(err)
	}
	v, err := Open(model)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(v.Close)
	return v, model
}

var awkwardLine = rapid.Custom(func(t *rapid.T) string {
	awkward := rapid.SampledFrom([]string{" ", "  ", "\t", "▁", "\u200c", "\u200d", "\u00a0", "<s>", "<unk>", "<0x41>", "ﬁ", "red", "लाल", "\ufffd", "\x00"})
	return strings.Join(rapid.SliceOfN(rapid.OneOf(awkward, rapid.StringN(0, 3, -1)), 0, 8).Draw(t, "parts"), "")
})

func TestAnyTextComesBackUnchanged(t *testing.T) {
	for _, kind := range []string{"unigram", "bpe", "word"} {
		v, _ := learn(t, kind, 400)
		t.Run(kind, rapid.MakeCheck(func(t *rapid.T) {
			line := awkwardLine.Draw(t, "line")
			ids := v.Encode(line)
			if got := v.Decode(ids); got != line || len(ids) > 0 && slices.Min(ids) <= End {
				t.Fatalf("%q came back as %q, through %v", line, got, ids)
			}
		}))
	}
}

func TestParagraphsAreLearntFrom(t *testing.T) {
	model, err := Learn([]string{"a red bus", strings.Join(corpus(), " ")}, "bpe", 400)
	if err != nil {
		t.Fatal(err)
	}
	v, err := Open(model)
	if err != nil {
		t.Fatal(err)
	}
	defer v.Close()
	if ids := v.Encode("लाल"); len(ids) != 1 {
		t.Errorf("a common word of the paragraph is cut into %v", ids)
	}
}

func TestTheSizeIsAnUpperBound(t *testing.T) {
	for _, kind := range []string{"unigram", "bpe", "word"} {
		small, model := learn(t, kind, 295)
		large, _ := learn(t, kind, 100_000)
		if small.Size() != 295 || large.Size() <= 295 || large.Size() > 5000 {
			t.Errorf("%s: %d pieces of 295, and %d of 100,000", kind, small.Size(), large.Size())
		}
		if _, again := learn(t, kind, 295); !bytes.Equal(model, again) {
			t.Errorf("%s: the same text gave another model", kind)
		}
	}
	if _, err := Learn(corpus(), "bpe", 100); err == nil || !strings.Contains(err.Error(), "ask for more than") {
		t.Errorf("too small a size gave %v", err)
	}
}

func TestLineBreaksAndControlPiecesCannotBeWritten(t *testing.T) {
	v, _ := learn(t, "bpe", 400)
	if slices.ContainsFunc(append(spell("\n\r\x1b"), Unknown, Start), v.Writable) || !v.Writable(v.Encode("लाल")[0]) {
		t.Error("the wrong pieces are writable")
	}
}

func TestADamagedModelIsRefused(t *testing.T) {
	_, model := learn(t, "bpe", 400)
	for _, damaged := range [][]byte{nil, model[:len(model)/2]} {
		if _, err := Open(damaged); err == nil {
			t.Errorf("%d bytes opened", len(damaged))
		}
	}
}
