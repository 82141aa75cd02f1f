package worker

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"anuvad/experiments/run"
)

func TestARunSaysWhatItCut(t *testing.T) {
	for tags, want := range map[string]string{"none": "outputs were cut at the length limit", "output": "their tags come from their beginnings"} {
		history, err := trainOnScenes(t, "model.object_tags="+tags, "model.positions=20", "decode.max_pieces=1", "train.max_steps=2").History()
		must(t, err)
		if !slices.ContainsFunc(history.Marks, func(e run.Event) bool {
			return strings.HasPrefix(e.Message, "test en-hi: ") && strings.Contains(e.Message, want)
		}) {
			t.Errorf("no note says %q: %v", want, history.Marks)
		}
	}
}

func TestThePartsOfATaggedSentenceLoseNothing(t *testing.T) {
	s, err := openBest(trainOnScenes(t, "model.object_tags=input", "train.max_steps=2"), "cpu")
	must(t, err)
	defer s.close()
	rapid.Check(t, func(t *rapid.T) {
		space := rapid.SampledFrom([]string{" ", ""}).Draw(t, "space")
		sentence := strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"a" + space, "red" + space, "fish", "bat", "."}), 60, 200).Draw(t, "words"), "")
		var read string
		for _, part := range s.parts(input{sentence: sentence, tags: []string{"fish", "bat"}}) {
			text, tagged := strings.CutSuffix(s.vocabulary.Decode(part), "##fish,bat")
			if read += text; !tagged || len(part) > s.model.longest() {
				t.Fatalf("a part of %d pieces is %q", len(part), text)
			}
		}
		if strings.ReplaceAll(read, " ", "") != strings.ReplaceAll(sentence, " ", "") {
			t.Fatalf("it read %q", read)
		}
	})
}
