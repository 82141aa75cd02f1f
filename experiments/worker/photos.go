package worker

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"sync"
	"time"

	"anuvad/experiments/corpus"
	"anuvad/experiments/photo"
	"anuvad/experiments/printable"
	"anuvad/experiments/run"
)

// photoRows is the rows of one source, with their regions.
type photoRows struct {
	corpus.Source
	rows    []corpus.Row
	regions []photo.Region
}

// lookAtPhotos has the eye see every region of a captioner's data, and accounts for those that it cannot.
func lookAtPhotos(ctx context.Context, job *run.Job, e *eye) error {
	var all []photoRows
	var regions []photo.Region
	for _, source := range job.Resolved.Sources {
		set, err := source.Load(job.Resolved.Directions[0])
		if err != nil {
			return err
		}
		part := photoRows{source, set.Rows, source.Regions(set.Rows)}
		all, regions = append(all, part), append(regions, part.regions...)
		if err := note(job, "%s %s: %d of %d rows have a photo", source.Corpus, source.Split, photo.Found(part.regions), len(set.Rows)); err != nil {
			return err
		}
	}
	var mu sync.Mutex
	told := time.Now()
	err := e.look(ctx, regions, func(photos, all int) {
		mu.Lock()
		defer mu.Unlock()
		progress := fmt.Sprintf("features of %d of %d photos are ready", photos, all)
		if job.Preparing(progress); time.Since(told) > time.Minute {
			told, _ = time.Now(), note(job, "%s", progress) // a log that fails, fails again below
		}
	})
	if err != nil {
		return err
	}
	used := sha256.New()
	for _, part := range all {
		if err := part.reportFaults(job, e); err != nil {
			return err
		}
		for _, region := range part.regions {
			if s := e.sights[e.places[region]]; s.fault == nil && (part.Split == corpus.Train || part.Split == corpus.Dev) {
				fmt.Fprintf(used, "%s %x\n", region.Image, s.photoSum)
			}
		}
	}
	return pin(job.Run, "photos", fmt.Sprintf("%x", used.Sum(nil)),
		"the training or dev photos are not those that the run began with: restore them, say where they are with --set data.images=DIR, or train anew")
}

// reportFaults lists in the log each row that has no features, and counts them in a note.
func (p photoRows) reportFaults(job *run.Job, e *eye) error {
	var unusable omissions
	for i, region := range p.regions {
		if fault := e.sights[e.places[region]].fault; fault != nil {
			where := fmt.Sprintf("%s, line %d, image %s: %v", p.Files[0], p.rows[i].Line, region.Image, fault)
			fmt.Fprintln(os.Stderr, printable.Line(where))
			unusable.add(where)
		}
	}
	if unusable.Count == 0 {
		return nil
	}
	fate := "get a blank caption"
	if p.Split == corpus.Train {
		fate = "are left out"
	}
	return note(job, "%s %s: %d rows with no usable photo or box %s; log.txt lists them. The first is %s", p.Corpus, p.Split, unusable.Count, fate, unusable.First)
}
