package worker

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"

	"anuvad/engine/tensor"
	"anuvad/experiments/hub"
	"anuvad/experiments/photo"
	"anuvad/experiments/recipe"
	"anuvad/models/captioner"
	"anuvad/models/resnet"
)

// eye turns regions into a captioner's features.
type eye struct {
	recipe.Region
	encoder    *resnet.Encoder
	encoderSum string
	cache      featureCache

	sights []sight // of the regions last looked at
	places map[photo.Region]int32
	latest view // the photo of the last glance
}

// sight is a region's features, or why it has none.
type sight struct {
	features captioner.Features
	photoSum []byte
	fault    error
}

// view is a photo, with as much work done on it as its boxes share.
type view struct {
	sum     []byte
	picture *image.RGBA
	whole   resnet.Map
}

var errNoPhoto = errors.New("its photo was not found")

// openEye loads the encoder. The caller must close the eye.
func openEye(ctx context.Context, settings recipe.Region, backend tensor.Backend) (*eye, error) {
	e := &eye{Region: settings}
	folder, err := hub.Fetch(ctx, settings.Encoder, hub.ModelFiles, hub.Options{})
	if err != nil {
		return nil, err
	}
	if e.encoderSum, err = fileSum(filepath.Join(folder, "model.safetensors")); err != nil {
		return nil, err
	}
	e.cache = newFeatureCache(fmt.Sprintf("%.16s-%s-%d-%d-%s", e.encoderSum, e.Input, e.Side, e.Grid, backend.Precision()))
	e.encoder, err = resnet.Open(folder, backend)
	return e, err
}

func (e *eye) close() { e.encoder.Parameters.Close() }

func (e *eye) featureCount() int {
	if e.Fused() {
		return 2 * e.Grid * e.Grid * e.encoder.Channels
	}
	return e.Grid * e.Grid * e.encoder.Channels
}

// see computes the features of a box of the photo at path, which it first brings into view if need be. A fault of the
// photo or the box is the sight's; an error is the engine's.
func (e *eye) see(v *view, path string, box image.Rectangle) (s sight, err error) {
	s.photoSum = v.sum
	if v.picture == nil {
		if v.picture, s.fault = photo.Open(path); s.fault != nil {
			return s, nil
		}
	}
	if box, s.fault = photo.Clamp(box, v.picture.Rect); s.fault != nil {
		return s, nil
	}
	if !e.Fused() {
		crop, err := e.encoder.Encode(v.picture.SubImage(box).(*image.RGBA), e.Side/2)
		if err == nil {
			s.features = captioner.NewFeatures(crop.Pool(box, e.Grid))
		}
		return s, err
	}
	if v.whole.Values == nil {
		if v.whole, err = e.encoder.Encode(v.picture, e.Side); err != nil {
			return s, err
		}
	}
	s.features = captioner.NewFeatures(slices.Concat(v.whole.Pool(box, e.Grid), v.whole.Pool(v.picture.Rect, e.Grid)))
	return s, nil
}

func sumOf(path string) ([]byte, error) {
	if path == "" {
		return nil, errNoPhoto
	}
	return photo.Sum(path)
}

// glance looks at one region, and keeps its photo in view: the next is likely to be the same box, moved.
func (e *eye) glance(region photo.Region) (err error) {
	e.places, e.sights = map[photo.Region]int32{region: 0}, []sight{{}}
	sum, fault := sumOf(region.Path)
	if fault != nil {
		e.sights[0].fault = fault
		return nil
	}
	if !slices.Equal(sum, e.latest.sum) {
		e.latest = view{sum: sum}
	}
	e.sights[0], err = e.see(&e.latest, region.Path, region.Box)
	return err
}

// look finds the features of regions in the cache, and computes the others with one pass over each photo.
// progress is called from several goroutines.
func (e *eye) look(ctx context.Context, regions []photo.Region, progress func(photos, all int)) error {
	e.places = make(map[photo.Region]int32, len(regions))
	var paths []string
	byPath := map[string][]photo.Region{}
	for _, region := range regions {
		if _, repeated := e.places[region]; !repeated {
			if byPath[region.Path] == nil && region.Path != "" {
				paths = append(paths, region.Path)
			}
			e.places[region], byPath[region.Path] = int32(len(e.places)), append(byPath[region.Path], region)
		}
	}
	e.sights = slices.Repeat([]sight{{fault: errNoPhoto}}, len(e.places))
	// Runs that start together then fill the cache for each other, and need no lock.
	rand.Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
	var done atomic.Int64
	return forPhotos(e.encoder.Parameters.Backend()).Spread(len(paths), func(i int) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		defer func() { progress(int(done.Add(1)), len(paths)) }()
		return e.lookAtPhoto(paths[i], byPath[paths[i]])
	})
}

func (e *eye) lookAtPhoto(path string, regions []photo.Region) error {
	sum, fault := photo.Sum(path)
	v := view{sum: sum}
	for _, region := range regions {
		s := &e.sights[e.places[region]]
		if *s = (sight{photoSum: sum, fault: fault}); fault != nil {
			continue
		}
		if s.features = e.cache.read(sum, region.Box, e.featureCount()); s.features != nil {
			continue
		}
		var err error
		if *s, err = e.see(&v, path, region.Box); err != nil {
			return err
		} else if s.fault == nil {
			e.cache.write(sum, region.Box, s.features)
		}
	}
	return nil
}

// forPhotos gives a GPU several threads too, as decoding photos takes longer than its own share of the work.
func forPhotos(backend tensor.Backend) tensor.Backend {
	if backend.Device != tensor.CPU {
		backend.Threads = min(runtime.GOMAXPROCS(0), mostThreads)
	}
	return backend
}
