package regions

import (
	"context"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/disintegration/imaging"

	"anuvad/experiments/corpus"
	"anuvad/experiments/hub"
	"anuvad/experiments/messages"
	"anuvad/experiments/photo"
	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
	"anuvad/tui/screen"
	"anuvad/tui/screen/screentest"
)

// engine captions a region with its box, translates by naming the tags, and finds the same two objects in any photo.
type engine struct {
	captioned []photo.Region
	into      string // the language of the last translation
	detected  []string
	err       error

	cached    bool
	offline   bool
	downloads int
}

func (e *engine) Close() error { return nil }

func (e *engine) Translate(_ context.Context, request messages.Request) ([]messages.Translation, error) {
	if request.Lines != nil {
		e.into = request.To
		return []messages.Translation{{Text: request.Lines[0] + " among " + strings.Join(request.Tags[0], "+")}}, e.err
	}
	e.captioned = append(e.captioned, request.Regions...)
	return []messages.Translation{{Text: request.To + ":" + photo.FormatBox(request.Regions[0].Box)}}, e.err
}

func (e *engine) Detect(_ context.Context, detect messages.Detect) ([]messages.Detection, error) {
	e.detected = append(e.detected, filepath.Base(detect.Photos[0]))
	return []messages.Detection{{Objects: []messages.Object{
		{Class: "bus", Score: 0.99, Box: [4]float64{10.5, 20, 100, 50}}, {Class: "traffic light", Score: 0.8, Box: [4]float64{400, 0, 200, 90}},
	}}}, e.err
}

func (e *engine) find(_ context.Context, name string, options hub.Options) (messages.Detect, error) {
	if !e.cached && (options.Offline || e.offline) {
		return messages.Detect{}, fmt.Errorf("%s: %w", name, hub.ErrNotCached)
	} else if !e.cached {
		e.cached, e.downloads = true, e.downloads+1
	}
	return messages.Detect{Detector: name}, nil
}

// lab has six rows: two sound ones, then one with no photo, a broken photo, a box outside and a box partly outside.
type lab struct {
	*screentest.Driver
	model                 *Model
	engine                *engine
	captioner, translator run.Run
	photos                string
}

func newLab(t *testing.T) lab {
	l := lab{engine: &engine{cached: true}, photos: t.TempDir()}
	split := run.Split{
		Source:     []string{"a red bus", "a black dog", "the tree", "a door", "the sky", "a wall"},
		References: [][]string{{"एक लाल बस", "एक काला कुत्ता", "पेड़", "एक दरवाजा", "आकाश", "एक दीवार"}},
	}
	for i, corner := range []image.Point{{100, 50}, {0, 0}, {0, 0}, {0, 0}, {600, 0}, {400, 300}} {
		region := photo.Region{Image: fmt.Sprint(i + 1), Box: image.Rect(0, 0, 200, 150).Add(corner)}
		if i != 2 {
			region.Path = filepath.Join(l.photos, region.Image+".png")
			runtest.Check(t, imaging.Save(image.NewGray(image.Rect(0, 0, 500, 375)), region.Path))
		}
		split.Regions = append(split.Regions, region)
	}
	runtest.Check(t, os.Truncate(split.Regions[3].Path, 60))
	runsDir := t.TempDir()
	finished := func(name, recipe string, output ...string) run.Run {
		r := runtest.Create(t, runsDir, name, recipe, "data.languages=hi").Runs[0].Run
		runtest.Train(t, r, run.Finished, "done", 20)
		runtest.Check(t, os.WriteFile(r.BestPath(), nil, 0o666))
		split.Output = output
		runtest.Check(t, r.WriteSplit(corpus.Dev, corpus.Direction{From: "en", To: "hi"}, split))
		return r
	}
	l.captioner = finished("eye", "caption", "एक लाल बस", "एक बिल्ली", "", "", "", "एक दीवार")
	l.translator = finished("ear", "scenes", "एक नीली बस", "एक काला कुत्ता", "पेड़", "एक दरवाजा", "आकाश", "दीवार")
	runs, err := run.List(runsDir)
	runtest.Check(t, err)
	host := &screen.Host{RunsDir: runsDir, Runs: runs, RunsLoaded: true}
	l.model = New(host)
	l.model.captions.engine, l.model.objects.engine, l.model.objects.find = l.engine, l.engine, l.engine.find
	l.Driver = screentest.New(t, host, l.model)
	return l
}

// open shows both runs.
func open(t *testing.T) lab {
	l := newLab(t)
	l.show(screen.OpenRegions{Runs: []string{l.captioner.Dir, l.translator.Dir}})
	return l
}

func (l lab) show(request screen.OpenRegions) {
	l.Send(request, screen.Shown{})
	l.Gaze()
}

// press lets the screen draw, and have what that asks for, after each key.
func (l lab) press(keys ...string) {
	for _, key := range keys {
		l.Press(key)
		l.Gaze()
	}
}

// stay lets time pass.
func (l lab) stay() {
	l.Wait()
	l.Gaze()
}
