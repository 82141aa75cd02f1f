package worker

import (
	"context"
	"errors"
	"slices"

	"anuvad/engine/checkpoint"
	"anuvad/experiments/run"
)

// writeOutputs translates every held-out split that has no output yet, with the best checkpoint.
func writeOutputs(ctx context.Context, job *run.Job, s *system) error {
	if err := checkpoint.LoadWeights(job.BestPath(), s.model.parameters()); err != nil {
		return err
	}
	splits, err := unwritten(job)
	if err = errors.Join(err, markSeen(job, splits)); err != nil {
		return err
	}
	for _, split := range splits {
		if err := ctx.Err(); err != nil {
			return err
		}
		var cut overlong
		if split.Output, err = cut.translate(s, split.direction, split.inputs); err != nil {
			return err
		} else if err := cut.note(job, split.name+" "+split.direction.String()); err != nil {
			return err
		}
		if s.recipe.Model.ReadsObjectTags() && !slices.ContainsFunc(split.Tags, func(tags []string) bool { return len(tags) > 0 }) {
			if err := note(job, "%s %s has no object tags at all, so its controls cannot differ from its output", split.name, split.direction); err != nil {
				return err
			}
		}
		if split.Controls, err = s.controls(ctx, split); err != nil {
			return err
		}
		if err := job.WriteSplit(split.name, split.direction, split.Split); err != nil {
			return err
		}
	}
	return scoreTags(job)
}

func unwritten(job *run.Job) (splits []heldOut, err error) {
	for _, name := range job.Resolved.HeldOut() {
		for _, d := range job.Resolved.Directions {
			if len(job.Resolved.Split(name, d)) == 0 || job.HasSplit(name, d) {
				continue
			}
			split, err := loadSplit(job.Resolved, name, d)
			if err != nil {
				return nil, err
			}
			splits = append(splits, split)
		}
	}
	return splits, nil
}

// markSeen reads the training data once for each source language. An earlier phase's may be gone, which costs only the marks.
func markSeen(job *run.Job, splits []heldOut) error {
	sentences := map[string][]string{}
	for _, split := range splits {
		sentences[split.direction.From] = append(sentences[split.direction.From], split.Source...)
	}
	for language, asked := range sentences {
		seen, err := job.SeenIn(language, asked)
		if err != nil {
			return note(job, "tables will lack the score on unseen sentences, as the training data could not be read: %v", err)
		}
		for i, split := range splits {
			if split.direction.From == language {
				for _, sentence := range split.Source {
					splits[i].Seen = append(splits[i].Seen, seen(sentence))
				}
			}
		}
	}
	return nil
}
