package tagging

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"time"

	"anuvad/experiments/messages"
)

// Engine is what a client.Client does for tagging.
type Engine interface {
	Detect(context.Context, messages.Detect) ([]messages.Detection, error)
}

// Tagged is a photo with its objects, best first.
type Tagged struct {
	Photo
	Tags    []string          `json:"tags"` // the objects' classes
	Objects []messages.Object `json:"objects"`
}

// A request has as many photos for each core, so that none idles. It grows while it is answered quickly, so that a
// kill loses only seconds on a slow machine and a GPU does not wait on small requests.
const (
	quickAnswer = 5 * time.Second
	mostPerCore = 8
)

// Detect hands keep the results of one request after another, in the order of the photos.
func Detect(ctx context.Context, engine Engine, request messages.Detect, photos []Photo, keep func([]Tagged, []Failure) error) error {
	for perCore := 1; len(photos) > 0; {
		batch, start := photos[:min(perCore*runtime.GOMAXPROCS(0), len(photos))], time.Now()
		tagged, broken, err := detectBatch(ctx, engine, request, batch)
		if err != nil {
			return err
		}
		if time.Since(start) < quickAnswer {
			perCore = min(2*perCore, mostPerCore)
		}
		if err := keep(tagged, broken); err != nil {
			return err
		}
		photos = photos[len(batch):]
	}
	return nil
}

func detectBatch(ctx context.Context, engine Engine, request messages.Detect, batch []Photo) (tagged []Tagged, broken []Failure, err error) {
	request.Photos = make([]string, len(batch))
	for i, p := range batch {
		if request.Photos[i], err = filepath.Abs(p.Path); err != nil {
			return nil, nil, err
		}
	}
	detections, err := engine.Detect(ctx, request)
	if err != nil {
		return nil, nil, fmt.Errorf("tagging stopped at %s: %w", batch[0].Path, err)
	}
	for i, detection := range detections {
		if detection.Error != "" {
			broken = append(broken, Failure{batch[i], detection.Error})
			continue
		}
		result := Tagged{Photo: batch[i], Tags: []string{}, Objects: append([]messages.Object{}, detection.Objects...)}
		for _, object := range result.Objects {
			result.Tags = append(result.Tags, object.Class)
		}
		tagged = append(tagged, result)
	}
	return tagged, broken, nil
}
