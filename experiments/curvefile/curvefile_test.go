package curvefile

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"fmt"
	"image/color"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/plotter"

	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
)

func curvesOf(t *testing.T, runs ...run.Run) []Curve {
	t.Helper()
	curves, missing, err := Read(runs)
	runtest.Check(t, errors.Join(append(missing, err)...))
	return curves
}

// twoPhases returns the second phase, which has one step before its validations, and had a third that a resume took back.
func twoPhases(t *testing.T) run.Run {
	runs := runtest.Create(t, t.TempDir(), "two", "vg-two-phase", "data.languages=hi").Runs
	runtest.Train(t, runs[0].Run, run.Finished, "done", 10, 20)
	job := runtest.Claim(t, runs[1].Run)
	runtest.Check(t, job.Log(run.Event{Kind: run.StepEvent, Point: run.Point{Step: 5, Epoch: 0.5, Elapsed: 30, LearningRate: 5e-4}}))
	for epoch, bleu := range []float64{30, 0, 99} {
		runtest.Validate(t, job, epoch+1, bleu, bleu > 0)
	}
	runtest.Check(t, job.Log(run.Event{Kind: run.ResumeEvent, Point: run.Point{Step: 20}}))
	runtest.Check(t, job.Finish(run.Stopped, "done"))
	return runs[1].Run
}

func table(t *testing.T, curves []Curve, columns ...string) (lines []string) {
	var text bytes.Buffer
	runtest.Check(t, WriteCSV(&text, curves))
	rows, err := csv.NewReader(&text).ReadAll()
	runtest.Check(t, err)
	for _, row := range rows[1:] {
		var cells []string
		for _, column := range columns {
			cells = append(cells, row[slices.Index(rows[0], column)])
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return lines
}

func TestPhasesLieEndToEndAndRewoundStepsAreGone(t *testing.T) {
	second := twoPhases(t)
	first, _, err := second.Parent()
	runtest.Check(t, err)
	got := table(t, curvesOf(t, second, first), "run", "step", "epoch", "elapsed", "best", "learning_rate", "bleu_en-hi")
	want := []string{
		first.Name + "|10|1|60|false||10", first.Name + "|20|2|120|true||20",
		second.Name + "|25|2.5|150|false|0.0005|", second.Name + "|30|3|180|true||30", second.Name + "|40|4|240|false||0",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}

	runtest.Check(t, os.RemoveAll(first.Dir))
	if curves, missing, err := Read([]run.Run{second}); len(curves) != 1 || len(missing) != 1 || err != nil {
		t.Errorf("without its first phase: %d curves, %v, %v", len(curves), missing, err)
	}
}

// renamed is a run whose folder was given a name by hand.
func renamed(t *testing.T, name string, bleus ...float64) run.Run {
	dir := t.TempDir()
	runtest.Train(t, runtest.Create(t, dir, "x", "scenes").Runs[0].Run, run.Finished, "done", bleus...)
	runtest.Check(t, os.Rename(filepath.Join(dir, "x"), filepath.Join(dir, name)))
	r, err := run.Open(filepath.Join(dir, name))
	runtest.Check(t, err)
	return r
}

func TestCSVStartsNoFormulaAndTellsNamesakesApart(t *testing.T) {
	got := table(t, curvesOf(t, renamed(t, "=1+1", 5), renamed(t, "=1+1", 5), renamed(t, "untrained")), "run")
	if want := []string{"'=1+1", "'=1+1 (2)"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// textsOf fails unless the picture is well-formed and holds only shapes and text.
func textsOf(t *testing.T, f Figure, curves []Curve) (texts []string) {
	var svg bytes.Buffer
	f.Colours = []color.Color{color.Black}
	runtest.Check(t, f.WriteSVG(&svg, curves))
	if text := svg.String(); strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
		t.Errorf("%v has a number that is not finite", f)
	}
	for decoder := xml.NewDecoder(&svg); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts
		}
		runtest.Check(t, err)
		if text, ok := token.(xml.CharData); ok {
			texts = append(texts, string(text))
		} else if element, ok := token.(xml.StartElement); ok && !slices.Contains([]string{"svg", "g", "path", "text"}, element.Name.Local) {
			t.Errorf("there is a %s", element.Name.Local)
		}
	}
}

func TestSVGDrawsEveryChartAndKeepsNamesAsText(t *testing.T) {
	const name = `<script>&"नाम`
	for _, curves := range [][]Curve{curvesOf(t, renamed(t, name+"\x1b\uffff", 0)), curvesOf(t, renamed(t, name+"\x1b\uffff", 7, 7), twoPhases(t))} {
		for _, by := range Axes {
			texts := textsOf(t, Figure{Charts: Charts(), By: by, Direction: "en-hi"}, curves)
			for _, want := range []string{name + "\ufffd\ufffd", "Dev BLEU, en-hi", "Memory in MB", by, Notices(curves)[0]} {
				if !slices.Contains(texts, want) {
					t.Errorf("%q is not among %q", want, texts)
				}
			}
		}
	}
}

func TestSVGRefusesWhatThereIsNot(t *testing.T) {
	curves := curvesOf(t, renamed(t, "one", 5))
	for choice, f := range map[string]Figure{
		"perplexity": {By: "step"}, "memory": {Charts: []string{"blue"}, By: "step"},
		"epoch": {Charts: Charts(), By: "day"}, "en-hi": {Charts: Charts(), By: "step", Direction: "hi-en"},
	} {
		if err := f.WriteSVG(io.Discard, curves); !strings.Contains(fmt.Sprint(err), choice) {
			t.Errorf("%v gave %v, which does not offer %s", f, err, choice)
		}
	}
}

func TestThinningKeepsSpikesAndEnds(t *testing.T) {
	points := make(plotter.XYs, 100_000)
	for i := range points {
		points[i] = plotter.XY{X: float64(i), Y: 5}
	}
	points[777].Y, points[778].Y = 90, 1
	kept := thin(points)
	for _, i := range []int{0, 777, 778, len(points) - 1} {
		if !slices.Contains(kept, points[i]) || len(kept) > 1001 {
			t.Errorf("%d points are kept, which should be few and have %v", len(kept), points[i])
		}
	}
}
