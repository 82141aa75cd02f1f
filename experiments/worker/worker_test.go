package worker

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"anuvad/engine/tensor/tensortest"
	"anuvad/experiments/messages"
	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
)

var must = tensortest.Must

var (
	english = strings.Fields("red blue small old bus cat tree wall")
	// Training spells ज़ in two characters and in one, and dev always in one.
	hindi = strings.Fields("लाल नीला छोटा पुराना बस बिल्ली पेड़ मे\u091c\u093c")
)

// trainWordForWord trains a tiny model to translate three words one by one, and returns its run.
func trainWordForWord(t *testing.T, sets ...string) run.Run {
	data, files := t.TempDir(), map[string]string{}
	for i := range 8 * 8 * 8 {
		a, b, c, split := i%8, i/8%8, i/64, "train"
		target := fmt.Sprintln(hindi[a], hindi[b], hindi[c])
		if i%11 == 0 {
			split = "dev"
		}
		if split == "dev" || i%2 == 0 {
			target = strings.ReplaceAll(target, "\u091c\u093c", "\u095b")
		}
		files[split+".en"] += fmt.Sprintln(english[a], english[b], english[c])
		files[split+".hi"] += target
	}
	for name, text := range files {
		must(t, os.WriteFile(filepath.Join(data, name), []byte(text), 0o600))
	}
	plan, err := recipe.Expand(recipe.Request{Recipe: "scenes", Data: data, Sets: append([]string{"model.layers=1", "model.positions=12", "decode.max_pieces=10",
		"vocabulary.kind=bpe", "train.batch_sentences=16", "train.threads=1", "train.max_epochs=20"}, sets...)})
	must(t, err)
	group, err := run.Create(t.TempDir(), "words", plan)
	must(t, err)
	if state, err := Train(context.Background(), group.Dir, "cpu"); state != run.Finished {
		t.Fatal(state, err)
	}
	return group.Runs[0].Run
}

func asker(t *testing.T, r run.Run) func(messages.Request, ...string) messages.Response {
	s := &server{device: "cpu"}
	t.Cleanup(func() { s.keepOnly(0) })
	return func(request messages.Request, lines ...string) messages.Response {
		request.Run, request.From, request.To, request.Lines = r.Dir, "en", cmp.Or(request.To, "hi"), lines
		return s.answer(request)
	}
}

func TestATrainedRunAnswers(t *testing.T) {
	ask := asker(t, trainWordForWord(t))

	t.Run("a line for each line, in the spelling of dev", func(t *testing.T) {
		for _, request := range []messages.Request{{}, {Batch: 1}, {Beam: 4, Batch: 2}} {
			var got []string
			for _, translation := range ask(request, "", "old blue wall", " ", "red cat bus", "").Translations {
				got = append(got, translation.Text)
			}
			if want := []string{"", "पुराना नीला मे\u095b", "", "लाल बिल्ली बस", ""}; !slices.Equal(got, want) {
				t.Errorf("%+v gave %q", request, got)
			}
		}
	})
	t.Run("more batches than threads", func(t *testing.T) {
		lines := slices.Repeat([]string{"old blue wall", "red cat bus"}, 2*runtime.NumCPU()+20)
		want, got := ask(messages.Request{Batch: len(lines)}, lines...), ask(messages.Request{Batch: 2}, lines...)
		if len(got.Translations) != len(lines) || !reflect.DeepEqual(got.Translations, want.Translations) {
			t.Errorf("got %+v", got)
		}
	})
	t.Run("a line that is too long is translated in parts", func(t *testing.T) {
		long := strings.Repeat("red ", 22) + "cat cat cat"
		if text := ask(messages.Request{}, long).Translations[0].Text; !strings.HasPrefix(text, "लाल") || !strings.HasSuffix(text, "बिल्ली") {
			t.Errorf("got %q", text)
		}
		if response := ask(messages.Request{Explain: true}, "red", long); response.ErrorLine != 2 {
			t.Errorf("explaining it gave %+v", response)
		}
	})
	t.Run("explanations", func(t *testing.T) {
		got := ask(messages.Request{Explain: true, Beam: 3}, "red cat bus").Translations[0]
		if len(got.Words) != 3 || len(got.SourceWords) != 3 || len(got.NBest) != 3 || got.NBest[0].Text != got.Text {
			t.Fatalf("got %+v", got)
		}
		for _, word := range got.Words {
			if sum := word.Attention[0] + word.Attention[1] + word.Attention[2]; word.Confidence < 0.5 || word.Confidence > 1 || math.Abs(sum-1) > 1e-6 {
				t.Errorf("got %+v", word)
			}
		}
	})
	t.Run("forced words and alternatives", func(t *testing.T) {
		got := ask(messages.Request{Prefix: "नीला", Alternatives: 4}, "red cat bus").Translations[0]
		if !strings.HasPrefix(got.Text, "नीला ") || len(got.Alternatives) != 4 || got.Alternatives[0].Text != strings.Fields(got.Text)[1] {
			t.Errorf("got %+v", got)
		}
	})
	t.Run("a direction that it did not learn", func(t *testing.T) {
		if response := ask(messages.Request{To: "bn"}, "red"); !strings.Contains(response.Error, "en-hi") {
			t.Errorf("got %+v", response)
		}
	})
}

func TestAlternativesMayShareTheirFirstPieces(t *testing.T) {
	letterByLetter := []string{"vocabulary.size=305", "model.positions=40", "decode.max_pieces=38", "train.max_epochs=3"}
	got := asker(t, trainWordForWord(t, letterByLetter...))(messages.Request{Alternatives: 8}, "bus cat red").Translations[0]
	for _, word := range []string{"बस", "बिल्ली"} {
		if !slices.ContainsFunc(got.Alternatives, func(c messages.Candidate) bool { return c.Text == word }) {
			t.Errorf("%s is not among %+v", word, got.Alternatives)
		}
	}
}

func TestASentenceHeldOutInOneLanguageIsLearntInNone(t *testing.T) {
	const hindiRows, bengaliRows, dev = 200, 40, 10
	data, files := t.TempDir(), map[string]string{}
	for i := range hindiRows {
		files["pm.en-hi.tsv"] += fmt.Sprintf("bus %d\tबस %d\n", i, i)
		if i < bengaliRows {
			files["pm.en-bn.tsv"] += fmt.Sprintf("bus %d\tবাস %d\n", i, i)
		}
	}
	for name, text := range files {
		must(t, os.WriteFile(filepath.Join(data, name), []byte(text), 0o600))
	}
	plan, err := recipe.Expand(recipe.Request{Recipe: "scenes", Data: data, Sets: []string{fmt.Sprint("data.hold_out.dev=", dev)}})
	must(t, err)
	group, err := run.Create(t.TempDir(), "leak", plan)
	must(t, err)
	job, all, sets := readyToEncode(t, group.Dir)
	_, notes, err := all.gather(t.Context(), job)
	must(t, err)
	for i := range all.count {
		pair, err := all.pair(i)
		must(t, err)
		sentence := all.system.vocabulary.Decode(pair.Source)
		if slices.ContainsFunc(sets, func(set heldOut) bool { return slices.Contains(set.Source, sentence) }) {
			t.Errorf("%q is trained on, and is in dev", sentence)
		}
	}
	if all.count < hindiRows+bengaliRows-4*dev || len(notes) == 0 {
		t.Errorf("%d pairs are left, with the notes %q", all.count, notes)
	}
}
