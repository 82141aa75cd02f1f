package scenes

import (
	"image"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"anuvad/experiments/indic"
)

func TestGrammars(t *testing.T) {
	object := func(tag string, colour, size int) Object {
		k := slices.IndexFunc(kinds, func(k kind) bool { return k.tag == tag })
		return Object{kind: &kinds[k], colour: &colours[colour], size: &sizes[size]}
	}
	objects := [2]Object{object("fish", 3, 1), object("cricket bat", 4, 0)}
	for pattern, want := range map[pattern][]string{
		alone: {"a small yellow fish", "एक छोटी पीली मछली", "একটি ছোট হলুদ মাছ", "ഒരു ചെറിയ മഞ്ഞ മീൻ"},
		phrase: {
			"a small yellow fish above a black bat", "काले बल्ले के ऊपर एक छोटी पीली मछली",
			"কালো ব্যাটের উপরে একটি ছোট হলুদ মাছ", "കറുത്ത ബാറ്റിന്റെ മുകളിൽ ഒരു ചെറിയ മഞ്ഞ മീൻ",
		},
		sentence: {
			"the yellow fish is above the black bat.", "पीली मछली काले बल्ले के ऊपर है।",
			"হলুদ মাছটি কালো ব্যাটের উপরে আছে।", "മഞ്ഞ മീൻ കറുത്ത ബാറ്റിന്റെ മുകളിലാണ്.",
		},
	} {
		for i, language := range Languages {
			if got := (Scene{Objects: objects, relation: &relations[0], pattern: pattern}).Caption(language); got != want[i] {
				t.Errorf("got %q, want %q", got, want[i])
			}
		}
	}
}

func captions(seed int64, split, language string) []string {
	var texts []string
	for _, s := range Generate(seed, split) {
		texts = append(texts, s.Caption(language))
	}
	return texts
}

func TestTheSeedDecidesEverything(t *testing.T) {
	if first := captions(1, "dev", "ml"); !slices.Equal(first, captions(1, "dev", "ml")) || slices.Equal(first, captions(2, "dev", "ml")) {
		t.Error("one seed must repeat, and two must differ")
	}
}

func TestHeldOutCaptionsAreNewButTheirWordsAreNot(t *testing.T) {
	for seed := range int64(3) {
		for _, language := range Languages {
			train := captions(seed, "train", language)
			words := strings.Fields(strings.Join(train, " "))
			slices.Sort(words)
			for _, split := range Splits[1:] {
				for _, caption := range captions(seed, split, language) {
					unseen := func(word string) bool { _, seen := slices.BinarySearch(words, word); return !seen }
					if slices.Contains(train, caption) || slices.ContainsFunc(strings.Fields(caption), unseen) {
						t.Errorf("seed %d, %s: %q", seed, split, caption)
					}
					if indic.WrongScript(caption, language) || indic.Unify(caption) != caption {
						t.Errorf("%+q is not plain %s", caption, language)
					}
				}
			}
		}
	}
}

func TestOnlyThePictureTellsTheBatsApart(t *testing.T) {
	senses := map[string]int{}
	for _, s := range Generate(1, "challenge") {
		sense := "fruit bat"
		if strings.Contains(s.Caption("hi"), "बल्ल") {
			sense = "cricket bat"
		}
		if senses[sense]++; !slices.Contains(s.Tags(), sense) || !strings.Contains(s.Caption("en"), " bat") {
			t.Errorf("%q, %q has tags %v", s.Caption("en"), s.Caption("hi"), s.Tags())
		}
	}
	if senses["fruit bat"] < 30 || senses["cricket bat"] < 30 {
		t.Errorf("the senses are not balanced: %v", senses)
	}
}

func TestPicturesShowWhatCaptionsSay(t *testing.T) {
	all := Generate(1, "train")
	rapid.Check(t, func(t *rapid.T) {
		s := all[rapid.IntRange(0, len(all)-1).Draw(t, "scene")]
		picture, subject, neighbour := s.Draw(), s.Box(), s.Objects[1].Box
		holds := map[string]bool{
			"above": subject.Max.Y <= neighbour.Min.Y, "below": subject.Min.Y >= neighbour.Max.Y,
			"to the left of": subject.Max.X <= neighbour.Min.X, "to the right of": subject.Min.X >= neighbour.Max.X,
		}
		if !holds[s.relation.en] || !subject.Union(neighbour).In(picture.Bounds()) {
			t.Fatalf("%v is not %s %v, in the picture", subject, s.relation.en, neighbour)
		}
		for _, object := range s.Shown() {
			painted := 0
			for i := range Side * Side {
				if p := image.Pt(i%Side, i/Side); p.In(object.Box) && picture.RGBAAt(p.X, p.Y) == object.colour.paint {
					painted++
				}
			}
			if painted < object.Box.Dx()*object.Box.Dy()/6 {
				t.Fatalf("the %s has only %d %s pixels", object.Tag(), painted, object.colour.en)
			}
		}
	})
}
