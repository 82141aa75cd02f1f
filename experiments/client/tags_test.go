package client

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
)

const readsTags = "model.object_tags=input"

func TestOnlyTheLastSeparatorOfATaggedLineEndsItsSentence(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		sentence := rapid.StringOf(rapid.SampledFrom([]rune("a #,ल"))).Draw(r, "sentence")
		tags := rapid.SliceOf(rapid.SampledFrom([]string{"dog", "traffic light"})).Draw(r, "tags")
		line := sentence + "##" + strings.Join(tags, ",")
		if sentences, got := (TagSource{Inline: true}).divide([]string{line}); sentences[0] != sentence || !slices.Equal(got[0], tags) {
			r.Fatalf("%q is %q with %q", line, sentences[0], got[0])
		}
	})
}

func TestStreamTakesTagsOnlyForARunThatReadsThem(t *testing.T) {
	c := fakeClient(t)
	stream := func(source TagSource, sets ...string) (got []string, err error) {
		model := fakeModel(t, sets...)
		model.Tags = source
		err = c.Stream(t.Context(), model, strings.NewReader("a##b##c,d\ne\n"), "input", collect(&got))
		return got, err
	}
	for want, source := range map[string]TagSource{"A##B##C,D|E": {}, "A##B c d|E": {Inline: true}, "A##B##C,D x|E x": {Fixed: []string{"x"}}} {
		if got, err := stream(source, readsTags); err != nil || strings.Join(got, "|") != want {
			t.Errorf("%+v gives %q, %v; want %s", source, got, err, want)
		}
	}
	_, err := stream(TagSource{Inline: true})
	wantError(t, err, "reads no object tags")
	_, err = stream(TagSource{}, "model.object_tags=output")
	wantError(t, err, "not translations")
}

func TestEvaluateJoinsTagsByImageAndWritesTheControls(t *testing.T) {
	c, model, dir := fakeClient(t), fakeModel(t, readsTags), t.TempDir()
	data := writeFile(t, dir, "news.tsv", "image_id\tenglish\thindi\n7\ta bat\tबल्ला\n8\ta ball\tगेंद\n7\ta cup\tकप\n")
	model.Tags.File = writeFile(t, t.TempDir(), "tags.tsv", "8\tball\n9\tdog\n7\tbat,cup\n")
	e, err := c.Evaluate(t.Context(), model, data, "", func(int, int) {})
	runtest.Check(t, err)
	kept, err := model.Run.ReadSplit(e.Name, model.Direction)
	runtest.Check(t, err)
	for want, got := range map[string][]string{
		"A BAT bat cup|A BALL ball|A CUP bat cup": kept.Output,
		"A BAT ball|A BALL bat cup|A CUP ball":    kept.Controls[run.Shuffled],
		"A BAT|A BALL|A CUP":                      kept.Controls[run.Untagged],
	} {
		if strings.Join(got, "|") != want {
			t.Errorf("got %q, want %s", got, want)
		}
	}
	_, err = c.Evaluate(t.Context(), model, writeFile(t, dir, "plain.en", "a\nb\nc\n"), "", func(int, int) {})
	wantError(t, err, "never by line")

	model.Tags.File, dir = "", t.TempDir()
	writeFile(t, dir, "object-tags.tsv", "7\tcave\n")
	e, err = c.Evaluate(t.Context(), model, writeFile(t, dir, "genome.txt", "8\t1\t2\t3\t4\ta ball\tगेंद\n7\t1\t2\t3\t4\ta bat\tबल्ला\n"), "", func(int, int) {})
	if want := []string{"A BALL", "A BAT cave"}; err != nil || !slices.Equal(e.Output, want) || e.Untagged() != 1 {
		t.Errorf("with the tag file beside it, got %q, %v; want %q", e.Output, err, want)
	}
}
