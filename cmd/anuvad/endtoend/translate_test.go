package endtoend

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"anuvad/experiments/corpus"
	"anuvad/experiments/indic"
	"anuvad/experiments/run/runtest"
)

func TestTranslatingWithOneModelOfThreeLanguages(t *testing.T) {
	l := newLab(t)
	l.anuvad(0, train("scenes", "three", "data.languages=hi,bn,ml", "train.max_steps=200", "train.validate_every=200", "train.precision=fp32")...)
	r, hindi := l.find("three").Runs[0], corpus.Direction{From: "en", To: "hi"}
	test, err := r.ReadSplit("test", hindi)
	runtest.Check(t, err)
	within := func(name string, check func(*lab)) {
		t.Run(name, func(t *testing.T) { check(&lab{t, l.program, l.runs, l.env}) })
	}

	within("the target tag decides the language", func(l *lab) {
		for _, language := range []string{"hi", "bn", "ml"} {
			want, _ := indic.ScriptOf(language)
			output := l.start(strings.Join(test.Source, "\n"), "translate", "three", "--to", language).exits(0).lines()
			for _, line := range output {
				if indic.MainScript(line) != want || strings.ContainsAny(line, "<>") {
					l.Errorf("asked for %s, it wrote %q", language, line)
				}
			}
		}
	})

	within("lines stay aligned whatever the batch", func(l *lab) {
		var input, want []string
		for i, source := range test.Source {
			input, want = append(input, source), append(want, test.Output[i])
			if i%7 == 0 {
				input, want = append(input, "", "  "), append(want, "", "")
			}
		}
		for _, batch := range []string{"1", "7", "500"} {
			got := l.start("\uFEFF"+strings.Join(input, "\r\n"), "translate", "three", "--to", "hi", "--batch", batch).exits(0).lines()
			if !slices.Equal(got, want) {
				l.Errorf("in batches of %s it wrote\n%q, want\n%q", batch, got, want)
			}
		}
		odd := "a red\rball\na blue\u2028cup\n\x1b[2J\n" + strings.Repeat("a red ball ", 300) + "\n"
		if got := l.start(odd, "translate", "three", "--to", "hi", "--beam", "3").exits(0).lines(); len(got) != 4 {
			l.Errorf("4 odd lines gave %q", got)
		}
	})

	within("an unlearnt direction is refused with those learnt", func(l *lab) {
		l.anuvad(1, "translate", "three", "--to", "ta").says("did not learn to write ta", "en-hi", "en-bn", "en-ml")
		l.anuvad(1, "translate", "three", "--from", "hi", "--to", "en").says("did not learn hi-en")
		l.anuvad(1, "translate", "three").says("--to")
	})

	within("evaluate adds a split with or without references", func(l *lab) {
		dir := l.TempDir()
		write := func(name string, lines []string) string {
			runtest.Check(l, os.WriteFile(filepath.Join(dir, name), []byte(strings.Join(lines, "\n")), 0o666))
			return filepath.Join(dir, name)
		}
		var got struct {
			Split, Output string
			Scores        *struct{ BLEU float64 }
		}
		source := write("news.en", test.Source)
		l.anuvad(0, "evaluate", "three", "--to", "hi", "--data", source, "--name", "blind", "--json").decode(&got)
		if got.Split != "blind" || got.Scores != nil || !slices.Equal(l.read(got.Output), l.read(r.OutputPath("test", hindi))) {
			l.Errorf("without references: %+v", got)
		}
		var want struct{ BLEU float64 }
		l.anuvad(0, "score", write("news.hi", test.References[0]), got.Output, "--json").decode(&want)
		l.anuvad(0, "evaluate", "three", "--to", "hi", "--data", source, "--json").decode(&got)
		if got.Split != "news" || got.Scores == nil || *got.Scores != want {
			l.Errorf("with references: %+v, want BLEU %v", got, want.BLEU)
		}
		write("news.hi", test.References[0][1:])
		l.anuvad(1, "evaluate", "three", "--to", "hi", "--data", source).says("100", "99")
	})
}
