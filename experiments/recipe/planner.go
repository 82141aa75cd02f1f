package recipe

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"anuvad/experiments/corpus"
)

// planner gathers runs, and keeps one of those that are alike.
type planner struct {
	name  string
	files library
	runs  []draft
	index map[string]int // by identity

	ensembles     []draft // see gather
	ensembleIndex map[string]int
}

type draft struct {
	Resolved
	parent int               // index in runs, or -1
	chosen map[string]string // the swept keys that bear on it
	fanned bool              // it is one direction of several
}

// shelf is the data as a model of that shape sees it.
func (p *planner) shelf(d data, model Model) (shelf, error) {
	text, err := remember(&p.files, identity("shelf", d), func() (shelf, error) { return d.open(&p.files) })
	if err != nil || model.ObjectTags == "none" {
		return text, err
	}
	return remember(&p.files, identity("tagged shelf", d), func() (shelf, error) { return text.withTags(d) })
}

// addCell adds the runs of one corner of the matrix, phase by phase.
func (p *planner) addCell(c cell, at point) error {
	text, err := p.shelf(c.Data, c.Model)
	if err != nil {
		return err
	}
	for _, direction := range c.Directions {
		if _, err := text.pick(nil, true, []corpus.Direction{direction}); err != nil {
			return fmt.Errorf("directions has %s, and the data has training pairs only for %s", direction, show(text.pairs()))
		}
	}
	directions := c.directions(text)
	if len(directions) == 0 {
		return nil
	}
	names := at.phases
	if len(names) == 0 {
		names, c.Phases[""] = []string{""}, &phase{}
	}
	runsOf := map[string][]int{}
	for i, name := range names {
		parents := []int{-1}
		if i > 0 {
			parents = runsOf[cmp.Or(c.Phases[name].From, names[i-1])]
		}
		for _, parent := range parents {
			all := directions
			if parent >= 0 {
				all = p.runs[parent].Directions
			}
			size := len(all)
			if c.PerDirection || c.Phases[name].PerDirection {
				size = 1
			}
			for learnt := range slices.Chunk(all, size) {
				run, err := p.draft(c, at, text, name, parent, learnt)
				run.fanned = len(learnt) < len(directions)
				trains := c.Phases[name].trains()
				if err == nil && trains {
					err = cmp.Or(p.addHelpers(c, at, &run), c.Data.refuseUntagged(run.Resolved), p.addTeacher(c, at, &run))
				} else if err == nil {
					err = p.gather(run, c.Phases[name].Kind)
				}
				if err != nil && name != "" {
					return fmt.Errorf("phase %s: %w", name, err)
				} else if err != nil {
					return err
				}
				if trains {
					run.fanned = run.fanned || len(learnt) == 1 && len(run.Helpers()) > 0
					runsOf[name] = append(runsOf[name], p.add(run))
				}
				if len(p.runs)+len(p.ensembles) > MaxRuns {
					return errTooManyRuns
				}
			}
		}
	}
	return nil
}

func (p *planner) draft(c cell, at point, text shelf, name string, parent int, directions []corpus.Direction) (draft, error) {
	settings, err := at.settings(c.Settings, name)
	training, trainingErr := text.pick(c.Phases[name].Corpora, true, directions)
	heldOut, heldOutErr := text.pick(c.Phases[name].Dev, false, directions)
	if err := cmp.Or(err, trainingErr, heldOutErr); err != nil {
		return draft{}, err
	}
	run := draft{parent: parent, chosen: maps.Clone(at.chosen), Resolved: Resolved{
		Format: Format, Recipe: p.name, Notice: joinFilled([]string{c.Notice, text.notice()}, " "),
		Directions: directions, Languages: languagesOf(directions), Settings: settings,
		Labels: Labels{Setup: c.Setup, Phase: name}, Sources: append(training, heldOut...),
	}}
	if parent >= 0 {
		run.Languages = p.runs[parent].Languages
		return run, run.Check()
	}
	// The vocabulary must spell what any later phase trains on.
	var corpora []string
	for _, phase := range c.Phases {
		corpora = append(corpora, phase.Corpora...)
		if len(phase.Corpora) == 0 {
			corpora = append(corpora, allCorpora)
		}
	}
	slices.Sort(corpora)
	run.VocabularySources, err = text.pick(corpora, true, directions)
	return run, cmp.Or(err, run.Check())
}

// add returns the index of the run, or of an equal one, which then keeps only the labels that the two agree on.
func (p *planner) add(run draft) int {
	key := identity(run.Resolved, run.parent)
	if i, ok := p.index[key]; ok {
		maps.DeleteFunc(p.runs[i].chosen, func(key, value string) bool { return run.chosen[key] != value })
		return i
	}
	p.index[key] = len(p.runs)
	p.runs = append(p.runs, run)
	return len(p.runs) - 1
}

const (
	mostThreads = 8 // that a small model can use
	// mostWideThreads bounds a default that Slurm is asked for, since a login node may have more cores than the others.
	mostWideThreads = 16
)

// finish names and labels the runs, ties them together and measures them.
func (p *planner) finish() ([]Planned, error) {
	trunk := p.trunk()
	chain := trunk == len(p.runs) // its ensembles get the cores too
	for _, ensemble := range p.ensembles {
		p.add(ensemble)
	}
	if len(p.runs) == 0 {
		return nil, fmt.Errorf("no setup learns any of the directions asked for")
	}
	runs := make([]Planned, len(p.runs))
	taken := map[string]int{}
	for i, d := range p.runs {
		run := Planned{Resolved: d.Resolved}
		run.Labels.Order, run.Labels.Seed = i, d.Seed
		run.Labels.Matrix = maps.Clone(d.chosen)
		delete(run.Labels.Matrix, "seed")
		delete(run.Labels.Matrix, "setup")
		run.Train.Threads = cmp.Or(run.Train.Threads, defaultThreads(run.Model, chain || i < trunk))
		if len(runs) > 1 {
			run.Name = d.name()
			folded := strings.ToLower(run.Name)
			if taken[folded]++; taken[folded] > 1 {
				run.Name += fmt.Sprintf("+%d", taken[folded])
			}
		}
		if d.parent >= 0 {
			run.Parent = "../" + runs[d.parent].Name
		}
		run.MoveHelpers(func(path string) string {
			if planned, err := strconv.Atoi(path); err == nil {
				return "../" + runs[planned].Name
			}
			return path
		})
		runs[i] = run
	}
	if err := p.files.measure(runs); err != nil {
		return nil, err
	}
	shareVocabularies(runs)
	return runs, nil
}

// trunk counts the first runs that nothing can train beside: each waits for the one before, and all later runs for it.
func (p *planner) trunk() int {
	trunk := len(p.runs)
	for i, run := range p.runs {
		lastAwaited := run.parent
		for _, helper := range run.Helpers() {
			if planned, err := strconv.Atoi(helper); err == nil {
				lastAwaited = max(lastAwaited, planned)
			}
		}
		if lastAwaited < i-1 {
			trunk = min(trunk, lastAwaited+1)
		}
	}
	return trunk
}

// defaultThreads gives a run that trains alone the cores, up to the number that it can use. Runs that can go side by
// side get one each, which finishes the lot sooner.
func defaultThreads(model Model, alone bool) int {
	switch {
	case model.Wide():
		return min(runtime.GOMAXPROCS(0), mostWideThreads)
	case alone:
		return min(runtime.GOMAXPROCS(0), mostThreads)
	}
	return 1
}

func shareVocabularies(runs []Planned) {
	learners := map[string][]int{}
	for i, run := range runs {
		if len(run.VocabularySources) > 0 {
			learntFrom := identity(run.VocabularySources)
			if run.Model.Captions() {
				learntFrom += run.Directions[0].To
			}
			if run.Model.RewritesSource() {
				learntFrom += identity(run.Model.ObjectTags, run.Model.SourceCase, run.Directions)
			}
			sum := sha256.Sum256([]byte(learntFrom))
			path := fmt.Sprintf("../vocabularies/%s-%d-%x.model", run.Vocabulary.Kind, run.Vocabulary.Size, sum[:4])
			learners[path] = append(learners[path], i)
		}
	}
	for path, sharing := range learners {
		for _, i := range sharing {
			if len(sharing) > 1 {
				runs[i].SharedVocabulary = path
			}
		}
	}
}

// name reads like both-tags_phase2_en-hi_seed-2.
func (d draft) name() string {
	parts := []string{d.Labels.Setup, d.Labels.Phase, ""}
	if d.fanned {
		parts[2] = d.Directions[0].String()
	}
	for _, key := range slices.Sorted(maps.Keys(d.chosen)) {
		if value := d.chosen[key]; key != "setup" && key != "seed" {
			parts = append(parts, key[strings.LastIndex(key, ".")+1:]+"-"+value[strings.LastIndex(value, "/")+1:])
		}
	}
	name := slug(joinFilled(parts, "_"))
	if seed, swept := d.chosen["seed"]; swept {
		name = joinFilled([]string{name, "seed-" + seed}, "_")
	}
	return cmp.Or(name, "run")
}

var notInName = regexp.MustCompile(`[^\pL\pM\pN_.]+`)

// slug makes text fit for a folder's name.
func slug(text string) string {
	text = strings.Trim(notInName.ReplaceAllString(text, "-"), "-.")
	return strings.ToValidUTF8(text[:min(len(text), 150)], "")
}
