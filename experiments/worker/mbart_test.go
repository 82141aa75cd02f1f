package worker

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"anuvad/experiments/messages"
	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
	"anuvad/models/mbart/mbarttest"
)

// tune trains mbart-sound on the built-in scenes, from the mBART in a folder.
func tune(t *testing.T, folder string, sets ...string) run.Run {
	plan, err := recipe.Expand(recipe.Request{Recipe: "mbart-sound", Sets: append([]string{"model.pretrained=" + folder, "model.dropout=0",
		"train.batch_sentences=32", "train.learning_rate=3e-3", "train.warmup_steps=10", "train.max_epochs=2", "decode.max_pieces=30"}, sets...)})
	must(t, err)
	group, err := run.Create(t.TempDir(), "tuned", plan)
	must(t, err)
	if state, err := Train(context.Background(), group.Dir, "cpu"); state != run.Finished {
		t.Fatal(state, err)
	}
	return group.Runs[0].Run
}

func devOutput(t *testing.T, r run.Run) run.Split {
	split, err := r.ReadSplit("dev", r.SplitDirections("dev")[0])
	must(t, err)
	return split
}

func sceneSentences(t *testing.T) (sentences []string) {
	plan, err := recipe.Expand(recipe.Request{Recipe: "scenes", Sets: []string{"model.object_tags=input"}})
	must(t, err)
	must(t, eachVocabularySentence(t.Context(), plan.Runs[0].Resolved, func(sentence string) { sentences = append(sentences, sentence) }))
	return sentences
}

func TestAnMBARTIsTunedExportedAndUsedAgain(t *testing.T) {
	base := mbarttest.Tiny(t, mbarttest.Pieces(t, strings.Join(sceneSentences(t), "\n")))

	tuned := tune(t, base, "train.max_steps=70")
	if summary := tuned.Status(); summary.Best.DevBLEU < 15 {
		t.Errorf("it learnt little: %+v", summary.Best)
	}
	must(t, os.RemoveAll(base)) // a run that tuned all its weights needs nothing else
	dev, ask := devOutput(t, tuned), asker(t, tuned)
	got := ask(messages.Request{Explain: true}, dev.Source[0]).Translations[0]
	if got.Text != dev.Output[0] || len(got.SourceWords) != len(strings.Fields(dev.Source[0])) || len(got.Words[0].Attention) != len(got.SourceWords) {
		t.Errorf("dev has %q, and asking gives %+v", dev.Output[0], got)
	}
	if pieces, err := os.ReadFile(tuned.VocabularyPath()); err != nil || strings.Contains(string(pieces), "പ") {
		t.Errorf("the vocabulary was not trimmed of Malayalam (%v)", err)
	}

	exported := t.TempDir()
	if response := ask(messages.Request{Export: exported}); response.Error != "" {
		t.Fatal(response.Error)
	}
	if untuned := tune(t, exported, "model.tune=none"); !slices.Equal(devOutput(t, untuned).Output, dev.Output) {
		t.Error("the exported model, used as it is, translates differently")
	}
	adapted := tune(t, exported, "model.tune=lora", "model.lora_rank=4", "train.recompute=true", "train.max_steps=25")
	if before, after := tuned.Status().Best, adapted.Status().Best; after.DevPerplexity >= before.DevPerplexity {
		t.Errorf("LoRA took %+v to %+v", before, after)
	}
	together := trainAll(t, planned(t, recipe.Request{Members: []string{tuned.Dir, adapted.Dir}})).Runs[0].Run
	if before, after := tuned.Status().Best, together.Status().Best; after.DevPerplexity >= before.DevPerplexity {
		t.Errorf("with the adapted model beside it, %+v became %+v", before, after)
	}
	if got := asker(t, together)(messages.Request{Explain: true}, dev.Source[0]).Translations[0]; got.Text != devOutput(t, together).Output[0] || len(got.Words) == 0 {
		t.Errorf("their ensemble explains %+v", got)
	}
	weights, err := os.OpenFile(filepath.Join(exported, "model.safetensors"), os.O_WRONLY, 0)
	must(t, err)
	defer weights.Close()
	_, err = weights.WriteAt([]byte("none"), 500_000)
	must(t, err)
	if response := asker(t, adapted)(messages.Request{}, "a red kite"); !strings.Contains(response.Error, "are not those that tuned was made with") {
		t.Errorf("with other weights under the adapters: %+v", response)
	}
}

func TestAPartIsFittedToTheMemoryOrTheRunRefused(t *testing.T) {
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	plan, err := recipe.Expand(recipe.Request{Recipe: "mbart-text"})
	must(t, err)
	settings := plan.Runs[0].Settings
	roomy, _, _ := fitPart(settings, 250054, 24e9)
	tight, _, _ := fitPart(settings, 250054, 11.5e9)
	if _, _, err := fitPart(settings, 250054, 8e9); roomy != settings.Train.WidePart() || tight >= roomy || tight == 0 || err == nil {
		t.Errorf("parts of %d and %d, and then %v", roomy, tight, err)
	}
	settings.Model.Tune = "lora"
	if _, _, err := fitPart(settings, 250054, 8e9); err != nil {
		t.Error(err)
	}
}
