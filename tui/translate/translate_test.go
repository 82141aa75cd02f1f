package translate

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/exp/golden"
	"pgregory.net/rapid"

	"anuvad/experiments/corpus"
	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
	"anuvad/tui/screen"
	"anuvad/tui/screen/screentest"
)

func TestScreens(t *testing.T) {
	one, other := trained(t, "one"), trained(t, "other")
	for name, arrange := range map[string]func(*screentest.Driver){
		"opened": func(*screentest.Driver) {},
		"typed":  func(d *screentest.Driver) { d.Type("a red bus") },
		"forced": func(d *screentest.Driver) {
			d.W, d.H = 120, 36
			d.Send(screen.OpenTranslate{Runs: []string{one.Dir, other.Dir}, Text: "a red bus"})
			d.Press("down", "right", "enter", "down", "enter")
		},
	} {
		t.Run(name, func(t *testing.T) {
			d, _, _ := open(t, one)
			arrange(d)
			golden.RequireEqual(t, d.Text())
		})
	}
}

func TestOnlyStayingOrTypingStartsTheEngine(t *testing.T) {
	d, m, engine := open(t, trained(t, "one"))
	if len(engine.requests) != 0 {
		t.Fatalf("passing through asked %+v", engine.requests)
	}
	if d.Send(screen.Tick{}, screen.Tick{}); !slices.Equal(engine.texts(), []string{""}) {
		t.Fatalf("staying asked %q, want one blank line to load the model", engine.texts())
	}
	if m.Close(); !engine.closed || m.ctx.Err() == nil {
		t.Error("closing left the engine running")
	}
}

func TestTheLatestTextWinsWhileTheEngineIsSlow(t *testing.T) {
	d, m, engine := open(t, trained(t, "one"))
	d.Host.Paste(m, "a")
	slow := d.Host.TakeRequests()
	d.Press("space", "r", "e", "d")
	d.Send(screen.Tick{}, screen.Tick{}, screen.Tick{})
	d.Expect("a red", "waiting for the engine, 3s")
	d.Press("ctrl+y")
	d.Expect("no translation to copy")

	d.Host.Go(slow[0].Work)
	d.Press("ctrl+e")
	d.Expect("एक लाल")
	d.Reject("waiting")
	if want := []string{"a", "a red"}; !slices.Equal(engine.texts(), want) {
		t.Errorf("asked %q, want %q", engine.texts(), want)
	}
}

func TestAFailureIsAMessageAndEnterAsksAgain(t *testing.T) {
	d, _, engine := open(t, trained(t, "one"))
	engine.err = errors.New("the engine was killed \x1b[2J")
	d.Type("a bus")
	d.Send(screen.Tick{}, screen.Tick{})
	d.Expect("the engine was killed", "Enter asks again")
	d.Reject("\x1b")
	if len(engine.requests) != 1 {
		t.Errorf("a failure was retried unasked: %d requests", len(engine.requests))
	}
	engine.err = nil
	d.Press("enter")
	d.Expect("› a bus", "एक बस")
}

func TestARunAnswersOnceItHasACheckpointAndAgainWithABetterOne(t *testing.T) {
	r := create(t, "young")
	job := runtest.Claim(t, r)
	d, _, engine := open(t, r)
	d.Type("a bus")
	d.Expect("No checkpoint yet", "still training")
	runtest.Check(t, job.Finish(run.Stopped, ""))

	train(t, r, 1, 9)
	d.Send(screen.Tick{})
	d.Expect("एक बस", "epoch 1 · dev BLEU 9.0")
	train(t, r, 2, 17)
	d.Send(screen.Shown{})
	d.Expect("epoch 2 · dev BLEU 17.0")
	if want := []string{"a bus", "a bus"}; !slices.Equal(engine.texts(), want) {
		t.Errorf("asked %q, want %q", engine.texts(), want)
	}
}

func TestForcingAWordChangesTheRestUntilItIsUndone(t *testing.T) {
	d, _, _ := open(t, trained(t, "one"))
	d.Type("a red bus")
	d.Press("down", "right", "enter", "down", "enter", "y")
	d.Expect("unforced एक लाल बस")
	if want := "एक word2-choice2 बस′"; d.Copied != want {
		t.Errorf("copied %q, want %q", d.Copied, want)
	}
	d.Press("u", "f")
	d.Type("नीली")
	d.Press("enter")
	d.Expect("एक नीली बस′")
	d.Press("i", "backspace", "s")
	d.Expect("एक लाल बस")
	d.Reject("unforced")
}

func TestHistoryComesBeforeTheDevSentencesAndKeepsTheDraft(t *testing.T) {
	d, m, _ := open(t, trained(t, "one"))
	for _, sentence := range []string{"red\r\n", "red bus", "red"} {
		d.Type(sentence)
		d.Press("enter")
	}
	d.Expect("type or paste English", "लाल")
	d.Type("draft")
	for _, step := range [][2]string{
		{"up", "red"}, {"up", "red bus"}, {"up", "a bus"}, {"up", "a bus"}, {"ctrl+n", "red bus"}, {"ctrl+n", "red"}, {"ctrl+n", "draft"},
	} {
		if d.Press(step[0]); m.input.Text() != step[1] || m.focus().shown().text != step[1] {
			t.Fatalf("after %s the input is %q, want %q", step[0], m.input.Text(), step[1])
		}
	}
}

func TestEachModelAnswersInADirectionThatItKnows(t *testing.T) {
	group := runtest.Create(t, t.TempDir(), "study", "vg-tag-setups")
	intoEnglish := train(t, group.Runs[0].Run, 1, 20)
	d, _, _ := open(t, trained(t, "all"), trained(t, "bengali", "data.languages=bn"), intoEnglish)
	d.H = 40
	d.Type("a bus")
	d.Expect("English → Hindi", "एक बस", "bn:a bn:bus", "did not learn en-hi; it learnt bn-en, hi-en, ml-en")
	d.Press("ctrl+g")
	d.Type("hi-en")
	d.Press("enter")
	d.Expect("Hindi → English", "en:a en:bus", "not in the script of Hindi")
}

func TestOfAnExperimentOnlyTheBestFewAreAsked(t *testing.T) {
	var runs []run.Run
	for i := range 10 {
		runs = append(runs, train(t, create(t, "r"), 1, float64(i)))
	}
	d, _, engine := open(t, append(runs, create(t, "untrained"))...)
	d.Type("bus")
	d.Expect("dev BLEU 9.0", "1 of 10", "no checkpoint for en-hi")
	if len(engine.texts()) != mostInSight || engine.requests[0].Run != runs[9].Dir {
		t.Errorf("%d models were asked, first %s", len(engine.texts()), engine.requests[0].Run)
	}
}

func TestAnyKeysAtAnySizeEndWithTheAnswerToThePresentText(t *testing.T) {
	runs := []run.Run{trained(t, "one"), trained(t, "other"), create(t, "new")}
	keys := strings.Fields("a b space backspace ctrl+u up down left right enter esc i u f y v pgdown ctrl+n /")
	rapid.Check(t, func(r *rapid.T) {
		d, m, _ := open(t, runs...)
		d.W, d.H = rapid.IntRange(0, 130).Draw(r, "w"), rapid.IntRange(0, 40).Draw(r, "h")
		d.Type(strings.Repeat("a red bus ", rapid.IntRange(0, 12).Draw(r, "length")))
		d.Press(rapid.SliceOfN(rapid.SampledFrom(keys), 0, 30).Draw(r, "keys")...)
		d.Click(d.W/3, d.H/2)
		for _, translator := range m.translators[:2] {
			if shown := translator.shown(); shown.text != m.text || shown.prefix != strings.Join(translator.prefix, " ") {
				r.Fatalf("%s shows the answer to %+v, but the text is %q", translator.Name, shown.question, m.text)
			}
		}
	})
}

func TestCaptionersAreNeitherOfferedNorAsked(t *testing.T) {
	dir := t.TempDir()
	train(t, runtest.Create(t, dir, "reader", "scenes").Runs[0].Run, 1, 10)
	seer := train(t, runtest.Create(t, dir, "seer", "caption", "data.languages=hi").Runs[0].Run, 1, 10)
	d, _, engine := open(t, seer)
	if d.Send(screen.Tick{}); len(engine.requests) > 0 {
		t.Errorf("asked %+v", engine.requests)
	}
	d.Expect("press 6")

	d, _, _ = open(t)
	runs, err := run.List(dir)
	runtest.Check(t, err)
	d.Host.Runs, d.Host.Current = runs, []string{seer.Dir}
	d.Send(screen.Shown{})
	d.Press("ctrl+o")
	d.Expect("reader")
	d.Reject("seer")
}

func TestSmallProbabilitiesCanBeToldApart(t *testing.T) {
	for probability, want := range map[float64]string{0.57: "57%", 0.007: "0.7%", 3.2e-6: "3e-6", 1e-12: "1e-12", 0: "0%"} {
		if got := percent(probability); got != want {
			t.Errorf("%g is written %s, not %s", probability, got, want)
		}
	}
}

func TestALongSourceScrollsAndKeepsItsWordsLegible(t *testing.T) {
	d, _, _ := open(t, trained(t, "one"))
	d.Type(strings.Repeat("yellow umbrella ", 10))
	d.Expect("yellow umbre…", "›\n")
}

func TestTagsGoOnlyToTheModelsThatReadThem(t *testing.T) {
	seer, blind := trained(t, "seer", "model.object_tags=input"), trained(t, "blind")
	sources := []string{"a bus", "a bus"}
	runtest.Check(t, seer.WriteSplit(corpus.Dev, corpus.Direction{From: "en", To: "hi"}, run.Split{
		Source: sources, Output: sources, References: [][]string{{"बस", "एक बस"}}, Tags: [][]string{{"van"}, {"bus", "road"}},
	}))
	d, _, engine := open(t, blind, seer)
	d.Type("a##bus")
	d.Press("down")
	before := len(engine.requests)
	d.Type("red, traffic light,")
	d.Expect("tags  red, traffic light,", "reads no tags")
	last := engine.requests[len(engine.requests)-1]
	if last.Lines[0] != "a##bus" || !slices.Equal(last.Tags[0], []string{"red", "traffic light"}) {
		t.Errorf("it asked for %q with %q", last.Lines, last.Tags)
	}
	for i, request := range engine.requests {
		if request.Run == blind.Dir && (request.Tags != nil || i >= before) {
			t.Errorf("the tags were put to a model that reads none: %+v", request)
		}
	}

	d.Press("up", "enter", "up", "up")
	d.Expect("› a bus", "tags  bus,road")
	d.Press("ctrl+n")
	d.Expect("› a##bus", "tags  red,traffic light")
	d.Press("esc", "j")
	d.Expect("a##bus ## red, traffic light")
}

func TestARunThatWritesTagsIsNotAsked(t *testing.T) {
	d, _, engine := open(t, trained(t, "guesser", "model.object_tags=output"))
	d.Type("a bus")
	d.Expect("writes object tags, not translations")
	if len(engine.requests) > 0 {
		t.Errorf("it was asked %+v", engine.requests)
	}
}
