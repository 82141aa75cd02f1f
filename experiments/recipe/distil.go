package recipe

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"anuvad/experiments/corpus"
)

// The values of distil, which say whose translations of the training sources are learnt.
const (
	distilNone = "none" // the corpus's
	distilOnly = "only" // the teacher's
	distilBoth = "both"
)

// checkDistil refuses a bad value, and a teacher that nothing would ask.
func (at point) checkDistil() error {
	named, asked := false, false
	for _, key := range slices.Sorted(maps.Keys(at.values)) {
		named = named || strings.HasPrefix(key, teacher+".")
		if key == "distil" || strings.HasPrefix(key, "phase.") && strings.HasSuffix(key, ".distil") {
			asked = true
			if err := oneOf(key, strings.ToLower(show(at.values[key])), distilNone, distilOnly, distilBoth); err != nil {
				return err
			}
		}
	}
	if named && !asked {
		return errors.New("the recipe has a teacher, and nothing learns from it: set distil to only or both")
	}
	return nil
}

// addTeacher gives a run the teacher's translation of each training source that people wrote, in each direction.
func (p *planner) addTeacher(c cell, at point, run *draft) error {
	distil := cmp.Or(c.Phases[run.Labels.Phase].Distil, c.Distil, distilNone)
	if distil == distilNone {
		return nil
	}
	if run.Model.Captions() || run.Model.ObjectTags != "none" {
		return errors.New("distil is for models that read and write plain text: leave it out for a captioner, and with model.object_tags")
	}
	var sources []corpus.Source
	for _, source := range run.Sources {
		taught := source.Split == corpus.Train && source.Synthetic == ""
		if !taught || distil == distilBoth {
			sources = append(sources, source)
		}
		for _, d := range run.Directions {
			if taught && source.Serves(d) {
				path, err := p.helperFor(c, at, teacher, c.Teacher.Run, d)
				if err != nil {
					return err
				}
				sources = append(sources, source.TaughtWith(path, d.To))
			}
		}
	}
	run.Sources = sources
	return nil
}
