package worker

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"anuvad/engine/search"
	"anuvad/engine/tensor"
	"anuvad/experiments/run"
	"anuvad/models/transformer"
)

// keepMembers gives an ensemble its own copy of each member's model, so that its folder needs no other.
func keepMembers(job *run.Job) error {
	for i, path := range job.Resolved.Members {
		if job.Member(i).HasModel() {
			continue
		}
		member, err := openHelper(job, path, "is a member of this one")
		if err != nil {
			return err
		}
		own, ownErr := os.ReadFile(job.VocabularyPath())
		theirs, err := os.ReadFile(member.VocabularyPath())
		if err = errors.Join(ownErr, err); err != nil {
			return err
		}
		if !bytes.Equal(own, theirs) {
			return fmt.Errorf("%s has another vocabulary than the first member: choose runs with the same training text, vocabulary.kind and vocabulary.size", member.Name)
		}
		if err := copyModel(member, job.Member(i).Dir); err != nil {
			return err
		}
	}
	return nil
}

// copyModel copies what openSystem reads, and last the checkpoint. Links are as good, since a run replaces its files whole.
func copyModel(r run.Run, dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, path := range []string{r.RecipePath(), r.VocabularyPath(), spellingPath(r), pretrainedConfigPath(r), pinPath(r, "pretrained"), r.BestPath()} {
		if to := filepath.Join(dir, filepath.Base(path)); exists(path) && os.Link(path, to) != nil {
			if _, err := keep(to, func() ([]byte, error) { return os.ReadFile(path) }); err != nil {
				return err
			}
		}
	}
	return nil
}

// ensemble is a network with no weights of its own to train or to save.
type ensemble struct {
	translator // the first member, whose attention stands for that of all
	joint      *transformer.Ensemble
	members    []*system
	none       tensor.Parameters
}

func (s *system) openEnsemble(ctx context.Context, r run.Run) (err error) {
	e := new(ensemble)
	s.model = e
	var models []*transformer.Model
	for i := range s.recipe.Members {
		resolved, err := r.Member(i).Recipe()
		if err != nil {
			return err
		}
		member, err := openTrained(ctx, r.Member(i), resolved, s.backend)
		if err != nil {
			return err
		}
		e.members, s.languages = append(e.members, member), member.languages
		models = append(models, member.model.(interface{ body() *transformer.Model }).body())
	}
	e.Model = models[0]
	e.joint, err = transformer.NewEnsemble(models)
	return err
}

func (t translator) body() *transformer.Model { return t.Model }

func (e *ensemble) parameters() *tensor.Parameters { return &e.none }

func (e *ensemble) longest() int {
	longest := e.Longest()
	for _, member := range e.members {
		longest = min(longest, member.model.longest())
	}
	return longest
}

func (e *ensemble) SharesQueue() bool {
	return !slices.ContainsFunc(e.members, func(member *system) bool { return !member.model.SharesQueue() })
}

func (e *ensemble) close() {
	if e.none.Close(); e.joint != nil {
		e.joint.Close()
	}
	for _, member := range e.members {
		member.close()
	}
}

func (e *ensemble) loss(s *tensor.Scope, pairs []transformer.Pair) tensor.Later {
	return e.joint.Loss(s, pairs)
}

func (e *ensemble) begin(s *tensor.Scope, pairs []transformer.Pair, settings search.Settings) search.Stepper {
	all := search.Ensemble{Scope: s, Output: e.joint.Output}
	for _, member := range e.members {
		all.Members = append(all.Members, member.model.begin(s, pairs, settings))
	}
	return all
}
