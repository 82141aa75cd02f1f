package worker

import (
	"cmp"
	"os"
	"slices"

	"anuvad/engine/tensor"
	"anuvad/experiments/messages"
	"anuvad/experiments/photo"
	"anuvad/models/detection"
	"anuvad/models/detr"
	"anuvad/models/fasterrcnn"
)

// detector is the last one asked for, kept loaded.
type detector struct {
	detection.Detector
	path    string
	backend tensor.Backend
}

func (d *detector) close() {
	if d.Detector != nil {
		d.Close()
	}
	*d = detector{}
}

func (d *detector) load(path string, backend tensor.Backend) error {
	if d.Detector != nil && d.path == path && d.backend == backend {
		return nil
	}
	d.close()
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	var opened detection.Detector
	if info.IsDir() {
		opened, err = detr.Open(path, backend)
	} else {
		opened, err = fasterrcnn.Open(path, backend)
	}
	if err == nil {
		*d = detector{opened, path, backend}
	}
	return err
}

func (s *server) detect(request messages.Detect) ([]messages.Detection, error) {
	precision := "fp32"
	if request.BF16 {
		precision = "bf16"
	}
	backend, err := chooseBackend(s.device, precision)
	if err != nil {
		return nil, err
	}
	if err := s.detector.load(request.Detector, backend); err != nil {
		return nil, err
	}
	detections := make([]messages.Detection, len(request.Photos))
	return detections, forPhotos(backend).Spread(len(detections), func(i int) error {
		picture, err := photo.Open(request.Photos[i])
		if err != nil {
			detections[i].Error = err.Error()
			return nil
		}
		objects, err := s.detector.Detect(picture, request.Threshold)
		detections[i].Objects = best(objects, request.Most, float64(picture.Rect.Dx()), float64(picture.Rect.Dy()))
		return err
	})
}

// best returns the surest objects, with their boxes clamped to the picture.
func best(objects []detection.Object, most int, width, height float64) []messages.Object {
	slices.SortStableFunc(objects, func(a, b detection.Object) int { return cmp.Compare(b.Score, a.Score) })
	kept := []messages.Object{}
	for _, o := range objects[:max(0, min(most, len(objects)))] {
		left, top, right, bottom := max(o.Box[0], 0), max(o.Box[1], 0), min(o.Box[2], width), min(o.Box[3], height)
		kept = append(kept, messages.Object{Class: o.Class, Score: o.Score, Box: [4]float64{left, top, right - left, bottom - top}})
	}
	return kept
}
