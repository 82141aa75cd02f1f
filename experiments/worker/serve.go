package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"

	"anuvad/engine/tensor"
	"anuvad/experiments/corpus"
	"anuvad/experiments/messages"
	"anuvad/experiments/run"
)

const (
	mostLoaded  = 8 // models kept in memory
	mostWide    = 3 // when a wide one joins them
	mostThreads = 8
	widestBeam  = 1000
)

// Devices describes what the engine can compute on.
func Devices() (messages.Devices, error) {
	auto, err := tensor.Choose("auto", "auto", 1)
	cpu, _ := tensor.Choose("cpu", "auto", 1) // the CPU is always there
	devices := messages.Devices{Libtorch: tensor.Version(), CUDABuild: tensor.CUDABuild(), GPUs: tensor.GPUs(),
		Default: auto.Device.String(), Precision: auto.Precision(), Kernels: cpu.Kernels()}
	if auto.Slowed != nil {
		devices.Slowed = auto.Slowed.Error()
	}
	return devices, err
}

// Serve answers requests until in ends.
func Serve(in io.Reader, out io.Writer, device string) error {
	if _, err := tensor.Choose(device, "auto", 1); err != nil {
		return err
	}
	s := &server{device: device}
	defer s.keepOnly(0)
	defer s.detector.close()
	requests, responses := json.NewDecoder(in), json.NewEncoder(out)
	for {
		var request messages.Request
		if err := requests.Decode(&request); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("reading a request: %w", err)
		}
		if err := responses.Encode(s.answer(request)); err != nil {
			return err
		}
	}
}

type server struct {
	device   string
	loaded   []loaded // the last used first
	detector detector
}

type loaded struct {
	*system
	dir   string
	files [2]os.FileInfo // the checkpoint and the recipe that it was loaded from
}

func (s *server) answer(request messages.Request) messages.Response {
	if request.Detect != nil {
		detections, err := s.detect(*request.Detect)
		if err != nil {
			return messages.Response{Error: err.Error()}
		}
		return messages.Response{Detections: detections}
	}
	if request.Export != "" {
		if err := export(request); err != nil {
			return messages.Response{Error: err.Error()}
		}
		return messages.Response{}
	}
	d := corpus.Direction{From: request.From, To: request.To}
	model, err := s.load(request.Run)
	switch {
	case err != nil:
	case !slices.Contains(model.recipe.Directions, d):
		err = fmt.Errorf("this model did not learn %s; it learnt %v", d, model.recipe.Directions)
	case min(request.Beam, request.Batch, request.Alternatives) < 0 || max(request.Beam, request.Alternatives) > widestBeam:
		err = fmt.Errorf("the beam must be from 1 to %d, and the batch positive", widestBeam)
	case model.eye != nil && len(request.Lines) > 0:
		err = errors.New("this model captions pictures and reads no text: use `anuvad caption`, or the Regions screen")
	case model.eye == nil && len(request.Regions) > 0:
		err = errors.New("this model translates text and sees no pictures: train the recipe called caption")
	}
	if err != nil {
		return messages.Response{Error: err.Error()}
	}
	inputs, err := requested(model.recipe.Model, request)
	if err != nil {
		return messages.Response{Error: err.Error()}
	}
	if model.eye != nil || !request.Explain && request.Prefix == "" && request.Alternatives == 0 {
		translations, err := model.answer(d, inputs, request)
		if err != nil {
			return messages.Response{Error: err.Error()}
		}
		return messages.Response{Translations: translations}
	}
	translations := make([]messages.Translation, len(request.Lines))
	for i, in := range inputs {
		if translations[i], err = model.inspect(d, in, request); err != nil {
			return messages.Response{Error: err.Error(), ErrorLine: i + 1}
		}
	}
	return messages.Response{Translations: translations}
}

// answer translates a request's lines, or captions its regions.
func (s *system) answer(d corpus.Direction, inputs []input, request messages.Request) (translations []messages.Translation, err error) {
	switch {
	case len(request.Regions) == 1:
		err = s.eye.glance(request.Regions[0])
	case len(request.Regions) > 1:
		err = s.eye.look(context.Background(), request.Regions, func(_, _ int) {})
	}
	if err != nil {
		return nil, err
	}
	if translations, err = s.translate(d, inputs, request.Beam, request.Batch); err != nil {
		return nil, err
	}
	for i, region := range request.Regions {
		if fault := s.eye.sights[s.eye.places[region]].fault; fault != nil {
			translations[i].Error = fault.Error()
		}
	}
	return translations, nil
}

func unchanged(a, b os.FileInfo) bool { return os.SameFile(a, b) && a.ModTime().Equal(b.ModTime()) }

// load returns a run's best model, read again if training has replaced it.
func (s *server) load(dir string) (*system, error) {
	r, err := run.Open(dir)
	if err != nil {
		return nil, err
	}
	if !r.HasModel() {
		return nil, fmt.Errorf("%s has no checkpoint yet: the first is saved at its first validation", r.Name)
	}
	now := loaded{dir: dir}
	for i, path := range []string{r.BestPath(), r.RecipePath()} {
		if now.files[i], err = os.Stat(path); err != nil {
			return nil, err
		}
	}
	if i := slices.IndexFunc(s.loaded, func(l loaded) bool { return l.dir == dir }); i >= 0 {
		before := s.loaded[i]
		s.loaded = slices.Delete(s.loaded, i, i+1)
		if slices.EqualFunc(before.files[:], now.files[:], unchanged) {
			now.system = before.system
		} else {
			before.close()
		}
	}
	if now.system == nil {
		s.keepOnly(mostLoaded - 1)
		if resolved, err := r.Recipe(); err == nil && resolved.Model.Wide() {
			s.keepOnly(mostWide - 1)
		}
		if now.system, err = openBest(r, s.device); err != nil {
			return nil, err
		}
	}
	s.loaded = slices.Insert(s.loaded, 0, now)
	return now.system, nil
}

func (s *server) keepOnly(count int) {
	count = min(count, len(s.loaded))
	for _, l := range s.loaded[count:] {
		l.close()
	}
	s.loaded = s.loaded[:count]
}

func chooseBackend(device, precision string) (tensor.Backend, error) {
	return tensor.Choose(device, precision, min(runtime.GOMAXPROCS(0), mostThreads))
}

func openBest(r run.Run, device string) (*system, error) {
	resolved, err := r.Recipe()
	if err != nil {
		return nil, err
	}
	backend, err := chooseBackend(device, resolved.Train.Precision)
	if err != nil {
		return nil, err
	}
	return openTrained(context.Background(), r, resolved, backend)
}
