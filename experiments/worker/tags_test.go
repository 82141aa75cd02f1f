package worker

import (
	"slices"
	"strings"
	"testing"

	"anuvad/experiments/corpus"
	"anuvad/experiments/messages"
	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
)

var toHindi = corpus.Direction{From: "en", To: "hi"}

// trainOnScenes trains a tiny English to Hindi model.
func trainOnScenes(t *testing.T, sets ...string) run.Run {
	plan, err := recipe.Expand(recipe.Request{Recipe: "scenes", Sets: append([]string{"directions=en-hi", "model.layers=1", "model.positions=48",
		"decode.max_pieces=24", "train.threads=1", "train.max_epochs=5"}, sets...)})
	must(t, err)
	group, err := run.Create(t.TempDir(), "tags", plan)
	must(t, err)
	if state, err := Train(t.Context(), group.Dir, "cpu"); state != run.Finished {
		t.Fatal(state, err)
	}
	return group.Runs[0].Run
}

func TestTheTextThatAModelReads(t *testing.T) {
	eleven := strings.Fields("a a b c d e f g h i j")
	for want, in := range map[string]input{
		"a bat##":                    {sentence: "a bat "},
		"no. ##1##dining table,cup":  {sentence: "no. ##1", tags: []string{" dining table", "", "cup "}},
		"a bat##a,a,b,c,d,e,f,g,h,i": {sentence: "a bat", tags: eleven},
	} {
		if got := in.text(recipe.Model{ObjectTags: "input"}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestARunThatReadsTags(t *testing.T) {
	r := trainOnScenes(t, "model.object_tags=input")
	ask := asker(t, r)
	challenge, err := r.ReadSplit(corpus.Challenge, toHindi)
	must(t, err)

	t.Run("tags resolve bat, and shuffled tags do not", func(t *testing.T) {
		right := func(outputs []string) (n int) {
			for i, output := range outputs {
				for _, sense := range []string{"चमगादड", "बल्ल"} {
					if strings.Contains(output, sense) && strings.Contains(challenge.References[0][i], sense) {
						n++
					}
				}
			}
			return n
		}
		own, shuffled, none := right(challenge.Output), right(challenge.Controls[run.Shuffled]), right(challenge.Controls[run.Untagged])
		if t.Log(own, shuffled, none); own < 90 || shuffled > 70 || none > 70 || shuffled == 0 {
			t.Errorf("of 100, %d are right with tags, %d with shuffled tags and %d with none", own, shuffled, none)
		}
	})
	t.Run("a request gives what the split has", func(t *testing.T) {
		for i, got := range ask(messages.Request{Tags: challenge.Tags}, challenge.Source...).Translations {
			if got.Text != challenge.Output[i] {
				t.Fatalf("line %d is %q, and was %q", i+1, got.Text, challenge.Output[i])
			}
		}
	})
	t.Run("each tag is a word of its own", func(t *testing.T) {
		for _, sentence := range []string{"a red bat", "a##b, bat#", "a bat é"} {
			for _, tags := range [][]string{nil, {"baseball bat", "é", "fish", "fish"}} {
				var got []string
				for _, word := range ask(messages.Request{Explain: true, Tags: [][]string{tags}}, sentence).Translations[0].SourceWords {
					if got = append(got, word.Text); len(word.Pieces) == 0 {
						t.Errorf("%q has no pieces", word.Text)
					}
				}
				if want := append(strings.Fields(sentence), tags...); !slices.Equal(got, want) {
					t.Errorf("got %q, want %q", got, want)
				}
			}
		}
	})
	t.Run("each part of a long sentence has the tags", func(t *testing.T) {
		s, err := openBest(r, "cpu")
		must(t, err)
		defer s.close()
		long := strings.TrimSpace(strings.Repeat("a red bat ", 40))
		var sentences []string
		for _, part := range s.parts(input{sentence: long, tags: []string{"fish", "bat"}}) {
			sentence, tagged := strings.CutSuffix(s.vocabulary.Decode(part), "##fish,bat")
			if sentences = append(sentences, sentence); !tagged || len(part) > s.model.longest() {
				t.Errorf("a part of %d pieces is %q", len(part), sentence)
			}
		}
		if len(sentences) < 2 || strings.Join(sentences, " ") != long {
			t.Errorf("the parts are %q", sentences)
		}
	})
}

func TestARunThatWritesTags(t *testing.T) {
	r := trainOnScenes(t, "model.object_tags=output", "train.max_epochs=2")
	scores, err := r.TagScores()
	must(t, err)
	if t.Log(scores); len(scores) != 1 || scores[0].F1 < scores[0].CommonestF1+20 {
		t.Errorf("got %v", scores)
	}
	checkSyntheticTags(t, r)
	ask := asker(t, r)
	if response := ask(messages.Request{}, "a red fish"); !strings.Contains(response.Error, "does not translate") {
		t.Errorf("got %+v", response)
	}
	if response := ask(messages.Request{Targets: []string{"एक लाल मछली"}}, "a red fish"); !strings.Contains(response.Translations[0].Text, "fish") {
		t.Errorf("got %+v", response)
	}
	if response := ask(messages.Request{Tags: [][]string{{"fish"}}}, "a red fish"); !strings.Contains(response.Error, "reads no object tags") {
		t.Errorf("got %+v", response)
	}
}
