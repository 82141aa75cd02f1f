package worker

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"anuvad/experiments/client"
	"anuvad/experiments/corpus"
	"anuvad/experiments/hub"
	"anuvad/experiments/messages"
	"anuvad/experiments/printable"
	"anuvad/experiments/run"
	"anuvad/experiments/tagging"
)

// Detect lets package tagging use this process as its engine.
func (s *server) Detect(ctx context.Context, request messages.Detect) ([]messages.Detection, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return s.detect(request)
}

// keepDetectedTags writes the run's own tag file, if its tags come from a detector.
func keepDetectedTags(ctx context.Context, job *run.Job, device string) error {
	sources := slices.DeleteFunc(slices.Concat(job.Resolved.Sources, job.Resolved.VocabularySources), func(s corpus.Source) bool { return s.Detector == "" })
	if len(sources) == 0 {
		return nil
	}
	defer job.Preparing("")
	_, err := keep(sources[0].TagPaths()[0], func() (text []byte, err error) {
		sums, photos, err := photosByContent(ctx, sources, job.Preparing)
		if err != nil {
			return nil, err
		}
		tags, err := detectOnce(ctx, job, sources[0].Detector, photos, device)
		for _, id := range slices.Sorted(maps.Keys(sums)) {
			if own, tagged := tags[sums[id]]; tagged {
				text = fmt.Appendf(text, "%s\t%s\n", id, strings.Join(own, ","))
			}
		}
		return text, err
	})
	return err
}

// photosByContent gives the checksum of each image id's photo, and the different photos with those for their ids.
func photosByContent(ctx context.Context, sources []corpus.Source, preparing func(string)) (sums map[string]string, photos []tagging.Photo, err error) {
	sums = map[string]string{}
	listed, paths := map[string]bool{}, map[string]string{}
	for _, source := range sources {
		album, err := source.Album()
		if err != nil {
			return nil, nil, err
		}
		err = source.Original().Each(source.Direction(), func(row corpus.Row) error {
			path := album[row.Image]
			if path == "" || path == paths[row.Image] {
				return ctx.Err()
			}
			preparing(fmt.Sprintf("%d photos to tag are found", len(photos)))
			sum, err := fileSum(path)
			if known := sums[row.Image]; err == nil && known != "" && known != sum {
				return fmt.Errorf("the image id %s names two different photos, %s and %s, and tags are joined by id: give one another id", row.Image, paths[row.Image], path)
			}
			if err == nil { // one that cannot be read is counted with the missing
				sums[row.Image], paths[row.Image] = sum, path
				if !listed[sum] {
					listed[sum], photos = true, append(photos, tagging.Photo{ID: sum, Path: path})
				}
			}
			return ctx.Err()
		}, nil)
		if err != nil {
			return nil, nil, err
		}
	}
	return sums, photos, nil
}

// detectOnce keeps a detector's tags in the user's cache, so that no run, seed or resume tags a photo twice.
func detectOnce(ctx context.Context, job *run.Job, name string, photos []tagging.Photo, device string) (map[string][]string, error) {
	request, err := client.FindDetector(ctx, name, hub.Options{})
	if err != nil {
		return nil, err
	}
	settings, err := tagging.SettingsOf(name, request)
	if err != nil {
		return nil, err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = job.Dir
	}
	path := filepath.Join(cache, "anuvad", "tags", fmt.Sprintf("%.16s.tsv", strings.TrimPrefix(settings.Checksum, "sha256:")))
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	job.Preparing("waiting for another run to tag its photos")
	turn, err := takeTurn(ctx, path)
	if err != nil {
		return nil, err
	}
	defer turn.Close()
	file, err := tagging.Open(path, settings)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	lacking, err := file.Lacking(photos)
	if err != nil {
		return nil, err
	}
	done, engine := len(photos)-len(lacking), &server{device: device}
	defer engine.detector.close()
	if err := note(job, "%s tags %d photos, and has tagged %d before", name, len(lacking), done); err != nil {
		return nil, err
	}
	job.Preparing("loading the detector")
	err = tagging.Detect(ctx, engine, request, lacking, func(tagged []tagging.Tagged, broken []tagging.Failure) error {
		for _, failure := range broken {
			fmt.Fprintln(os.Stderr, printable.Line(failure.String()))
		}
		done += len(tagged) + len(broken)
		job.Preparing(fmt.Sprintf("%d of %d photos are tagged", done, len(photos)))
		return file.Add(tagged)
	})
	if err != nil {
		return nil, err
	}
	return corpus.ReadTags(path)
}

// noteTagCoverage counts the photos that the run has no tags for.
func noteTagCoverage(job *run.Job) error {
	for _, source := range job.Resolved.Sources {
		if source.VerifyTags() != nil {
			return nil // the check of all the data says why
		}
		c, err := source.TagCoverage()
		if err == nil && c.Lacking > 0 {
			err = note(job, "%s: %d of %d photos have no line in %s, so their rows have no tags. The first is %s",
				source, c.Lacking, c.Photos, strings.Join(source.TagPaths(), " or "), c.First)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
