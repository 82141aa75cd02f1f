package recipe

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"anuvad/experiments/corpus"
)

// The kinds of phase. The last two train nothing: each of their runs is an ensemble, of one run or of all its seeds.
const (
	trainPhase    = "train"
	decodePhase   = "decode"
	ensemblePhase = "ensemble"
)

func (p phase) trains() bool { return p.Kind == "" || p.Kind == trainPhase }

// IsEnsemble reports whether the run trains nothing, and translates with its Members' models.
func (r Resolved) IsEnsemble() bool { return len(r.Members) > 0 }

// checkEnsembleKey refuses a setting that bears only on training.
func checkEnsembleKey(key string) error {
	if strings.HasPrefix(key, "decode.") || key == "train.precision" || key == "train.threads" {
		return nil
	}
	return fmt.Errorf("%s has no use where nothing is trained: set only decode.*, train.precision and train.threads", key)
}

// checkKind refuses what a phase's kind, or that of the phase that it starts from, rules out.
func (at point) checkKind(c cell, name, from string) error {
	own := c.Phases[name]
	switch {
	case own.Kind != "" && !slices.Contains([]string{trainPhase, decodePhase, ensemblePhase}, own.Kind):
		return oneOf("kind", own.Kind, trainPhase, decodePhase, ensemblePhase)
	case from != "" && !c.Phases[from].trains():
		return fmt.Errorf("it starts from %s, which trains nothing: name a phase that does in its from", from)
	case own.trains():
		return nil
	case from == "":
		return fmt.Errorf("kind = %q needs a phase before it that trains", own.Kind)
	}
	for _, key := range slices.Sorted(maps.Keys(at.values)) {
		key, its := strings.CutPrefix(key, "phase."+name+".")
		if err := checkEnsembleKey(key); its && err != nil && !slices.Contains([]string{"kind", "from", "dev", "per_direction"}, key) {
			return err
		}
	}
	return nil
}

// join makes a member of the run at a path. The ensemble keeps the held-out sources of the directions that all have.
func (r *Resolved) join(path string, member Resolved) error {
	name := filepath.Base(path)
	if _, err := strconv.Atoi(path); err == nil {
		name = "the phase before"
	}
	switch {
	case member.Model.Captions():
		return fmt.Errorf("%s is a captioner, and ensembles are of models that read text: to change its search, resume it with --set decode.beam=N", name)
	case member.IsEnsemble():
		return fmt.Errorf("%s is an ensemble itself: name its members", name)
	case member.Model.Kind != r.Model.Kind || member.Model.ObjectTags != r.Model.ObjectTags || !slices.Equal(member.Languages, r.Languages):
		return fmt.Errorf("%s differs from the first member in model.kind, model.object_tags or its languages: choose runs that share those and a vocabulary", name)
	}
	r.Members, r.VocabularySources = append(r.Members, path), nil
	r.Directions = slices.DeleteFunc(slices.Clone(r.Directions), func(d corpus.Direction) bool { return !slices.Contains(member.Directions, d) })
	r.Sources = slices.DeleteFunc(slices.Clone(r.Sources), func(s corpus.Source) bool {
		return s.Split == corpus.Train || !slices.ContainsFunc(r.Directions, s.Serves)
	})
	if len(r.Directions) == 0 {
		return fmt.Errorf("%s has no direction in common with the members before it: it learnt %s", name, show(member.Directions))
	}
	return nil
}

// addEnsembles joins the existing runs that a request names, with the settings and the held-out data of the first.
func (p *planner) addEnsembles(request Request) error {
	var ensemble Resolved
	for i, dir := range request.Members {
		member, err := ReadResolved(filepath.Join(dir, "recipe.toml"))
		if err != nil {
			return err
		}
		if i == 0 {
			ensemble = member
			ensemble.Parent, ensemble.Labels = dir, Labels{}
		}
		if err := ensemble.join(dir, member); err != nil {
			return err
		}
	}
	return p.addVariants(ensemble, request.Sets)
}

// gather adds a run's parent to the ensemble that stands in the run's place. Ensembles wait apart from the plan's runs
// until all their members are among those.
func (p *planner) gather(run draft, kind string) error {
	if kind == ensemblePhase {
		delete(run.chosen, "seed")
	}
	key := identity(run.chosen, run.Labels, run.Directions)
	i, known := p.ensembleIndex[key]
	if !known {
		i, p.ensembleIndex[key], p.ensembles = len(p.ensembles), len(p.ensembles), append(p.ensembles, run)
	}
	return p.ensembles[i].join(strconv.Itoa(run.parent), p.runs[run.parent].Resolved)
}
