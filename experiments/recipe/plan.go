package recipe

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"anuvad/experiments/corpus"
	"anuvad/experiments/textfile"
	"anuvad/experiments/tomlfile"
)

// Request is what `anuvad train` is given.
type Request struct {
	Recipe string   `json:"recipe"` // a built-in's name, or a TOML file; a run's own recipe.toml clones that run
	Data   string   `json:"data,omitempty"`
	Sets   []string `json:"sets,omitempty"` // key=value
	// Members, in place of a Recipe, are the absolute folders of trained runs to make an ensemble of.
	Members []string `json:"members,omitempty"`
}

// Plan is the runs that a request comes to.
type Plan struct {
	Request Request   `json:"request"` // with Recipe and Data made absolute
	Name    string    `json:"name"`    // of the recipe
	Runs    []Planned `json:"runs"`    // parents first
}

// Planned is a run that is yet to be created.
type Planned struct {
	Name string `json:"name"` // its folder in the experiment; "" if the plan has one run
	Resolved
	// TrainPairs and DevPairs count a pair once for each direction that it is used in.
	TrainPairs int `json:"train_pairs"`
	DevPairs   int `json:"dev_pairs"`
}

// StepsPerEpoch is the number of batches that the training pairs make, before weights.
func (p Planned) StepsPerEpoch() int {
	return (p.TrainPairs + p.Train.BatchSentences - 1) / p.Train.BatchSentences
}

// Cells counts the scores in the plan's table: one for each run and direction.
func (p Plan) Cells() int {
	cells := 0
	for _, run := range p.Runs {
		if !run.Labels.Helper {
			cells += len(run.Directions)
		}
	}
	return cells
}

// Notice is what must be said wherever the plan's scores show, or "".
func (p Plan) Notice() string {
	var notices []string
	for _, run := range p.Runs {
		if !slices.Contains(notices, run.Notice) {
			notices = append(notices, run.Notice)
		}
	}
	return joinFilled(notices, " ")
}

// Expand checks a request and plans its runs. It writes nothing, and reads each data file, so that what is wrong with
// one is known before any work.
func Expand(request Request) (Plan, error) {
	here, err := os.Getwd()
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Request: request, Name: request.Recipe}
	plan.Request.Data = anchor(request.Data, here).(string)
	text, builtIn := builtinText(request.Recipe)
	dir := here
	if !builtIn && request.Members == nil {
		if text, err = readFile(ExpandHome(request.Recipe)); err != nil {
			return Plan{}, err
		}
		plan.Request.Recipe = anchor(request.Recipe, here).(string)
		file := filepath.Base(textfile.PlainName(request.Recipe))
		dir, plan.Name = filepath.Dir(plan.Request.Recipe), slug(strings.TrimSuffix(file, filepath.Ext(file)))
	}
	p := planner{name: plan.Name, index: map[string]int{}, ensembleIndex: map[string]int{}}
	switch {
	case request.Members != nil:
		plan.Name, err = ensemblePhase, p.addEnsembles(request)
	case isResolved(text):
		plan.Name, err = slug(filepath.Base(dir)), p.addClones(plan.Request)
	default:
		err = p.addRecipe(text, dir, request, here)
	}
	if err != nil {
		return Plan{}, err
	}
	plan.Runs, err = p.finish()
	return plan, err
}

func readFile(path string) (string, error) {
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return "", fmt.Errorf("%q is neither a TOML file nor a built-in recipe (%s)", path, strings.Join(Names(), ", "))
	}
	return tomlfile.Read(path)
}

func (p *planner) addRecipe(text, dir string, request Request, here string) error {
	d, err := parseDocument(text, dir)
	if err != nil {
		return fmt.Errorf("%s: %w", request.Recipe, err)
	}
	if request.Data != "" {
		if err := d.put("data.path", request.Data, here); err != nil {
			return err
		}
	}
	if err := d.override(request.Sets, here); err != nil {
		return err
	}
	points, err := d.points()
	if err != nil {
		return err
	}
	// Every value is checked before any data is read.
	cells := make([]cell, len(points))
	for i, at := range points {
		if cells[i], err = at.checkedCell(); err != nil {
			return err
		}
	}
	for i, at := range points {
		if err := p.addCell(cells[i], at); err != nil {
			return err
		}
	}
	place := func(run draft) int { return slices.Index(d.phases, run.Labels.Phase) }
	slices.SortStableFunc(p.ensembles, func(a, b draft) int { return place(a) - place(b) })
	return nil
}

// measure counts the pairs of each run.
func (l *library) measure(runs []Planned) error {
	resolved := make([]Resolved, len(runs))
	for i := range runs {
		resolved[i] = runs[i].Resolved
	}
	if err := l.seal(resolved); err != nil {
		return err
	}
	if err := visitSources(resolved, func(source *corpus.Source) error {
		if _, err := l.rows(*source); err != nil {
			return err
		}
		return l.checkTags(*source)
	}); err != nil {
		return err
	}
	for i := range runs {
		run := &runs[i]
		for _, direction := range run.Directions {
			for split, count := range map[string]*int{corpus.Train: &run.TrainPairs, corpus.Dev: &run.DevPairs} {
				before := *count
				sources := run.Split(split, direction)
				for _, source := range sources {
					rows, err := l.rows(source)
					if run.Model.Captions() {
						rows, err = l.photoRows(source)
					}
					if err != nil {
						return err
					}
					*count += rows
				}
				if *count == before && (split == corpus.Dev || !run.IsEnsemble()) {
					return fmt.Errorf("the %s split of %s has no usable pair for %s: see anuvad data check", split, strings.Join(corporaOf(sources), ", "), direction)
				}
			}
		}
	}
	return nil
}
