package recipe

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"anuvad/experiments/corpus"
)

// A helper is a run that makes synthetic rows for others. Each kind has a table of that name in the recipe, and is
// labelled as a phase of that name.
const (
	synthesiser = "synthesiser" // guesses tags for parallel text
	translator  = "translator"  // translates monolingual text into English
	teacher     = "teacher"     // translates the training sources anew
)

var helperKinds = []string{synthesiser, translator, teacher}

// helper is such a table. The settings only declare the keys: point.helperSettings reads them.
type helper struct {
	Settings
	Run string `toml:"run"` // an existing one, in place of training
}

var tagSynthesis = sync.OnceValue(func() Settings {
	text, _ := builtinText("tag-synthesis")
	d, _ := parseDocument(text, "") // the tests parse them all
	c, _ := d.cell()
	return c.Settings
})

// helperSettings are the built-in tag-synthesis's or the defaults, with the recipe's changes.
func (at point) helperSettings(kind string) (Settings, error) {
	settings := Defaults()
	if kind == synthesiser {
		settings = tagSynthesis()
	}
	objectTags := settings.Model.ObjectTags
	settings, err := at.settingsUnder(settings, kind+".")
	if err == nil && (settings.Model.ObjectTags != objectTags || settings.Model.Captions()) {
		err = fmt.Errorf("model.object_tags must stay %s, on a model that reads text", objectTags)
	}
	given := map[string]any{}
	for key, value := range at.values {
		if own, ok := strings.CutPrefix(key, kind+"."); ok {
			given[own] = value
		}
	}
	if err = cmp.Or(err, settings.takeShape(given), settings.Check()); err != nil {
		return settings, fmt.Errorf("%s: %w", kind, err)
	}
	return settings, nil
}

// addHelpers gives each of a run's sources that is to have synthetic parts the runs that make them.
func (p *planner) addHelpers(c cell, at point, run *draft) (err error) {
	run.eachSource(func(source *corpus.Source) {
		d := run.Directions[slices.IndexFunc(run.Directions, source.Serves)]
		var path string
		if err == nil && c.Data.isMonolingual(source.Corpus) {
			path, err = p.helperFor(c, at, translator, c.Translator.Run, d.Reverse())
			*source = source.TranslatedWith(path)
		}
		if err == nil && source.Split == corpus.Train && run.Model.ReadsObjectTags() && c.Data.tagsOf(source.Corpus) == syntheticTags {
			path, err = p.helperFor(c, at, synthesiser, c.Synthesiser.Run, d)
			*source = source.TaggedWith(path)
		}
	})
	return err
}

// helperFor gives the absolute path of an existing run or, until runs have names, the number of a planned one.
func (p *planner) helperFor(c cell, at point, kind, existing string, d corpus.Direction) (string, error) {
	if existing != "" {
		return findHelper(kind, existing, d)
	}
	settings, err := at.helperSettings(kind)
	if err != nil {
		return "", err
	}
	text, err := p.shelf(c.Data, settings.Model)
	if err != nil {
		return "", err
	}
	text.sources = slices.DeleteFunc(slices.Clone(text.sources), func(s corpus.Source) bool {
		untagged := kind == synthesiser && (!s.HasTags() || c.Data.tagsOf(s.Corpus) != "")
		// A test set that was cut from training data stays, so that its sentences are left out of the other corpora.
		return untagged || s.Synthetic != "" || s.Split != corpus.Train && s.Split != corpus.Dev && s.HoldOut == nil
	})
	directions := []corpus.Direction{d}
	training, trainingErr := text.pick(nil, true, directions)
	heldOut, heldOutErr := text.pick(nil, false, directions)
	if trainingErr != nil || heldOutErr != nil {
		needs := map[string]string{synthesiser: " with real tags"}[kind]
		return "", fmt.Errorf("the %[1]s needs train and dev pairs%[2]s for %[3]s: add them, or name a trained one with --set %[1]s.run=DIR", kind, needs, d)
	}
	return strconv.Itoa(p.add(draft{parent: -1, chosen: maps.Clone(at.chosen), fanned: true, Resolved: Resolved{
		Format: Format, Recipe: p.name, Notice: text.notice(), Directions: directions, Languages: languagesOf(directions), Settings: settings,
		Labels: Labels{Phase: kind, Helper: true}, Sources: slices.Concat(training, heldOut), VocabularySources: training,
	}})), nil
}

// findHelper is the one trained run that can do a helper's work, at dir or in the experiment there.
func findHelper(kind, dir string, d corpus.Direction) (string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", fmt.Errorf("%s.run takes a run's folder, such as runs/NAME: %w", kind, err)
	}
	candidates := []string{dir}
	for _, entry := range entries {
		candidates = append(candidates, filepath.Join(dir, entry.Name()))
	}
	candidates = slices.DeleteFunc(candidates, func(dir string) bool {
		r, err := ReadResolved(filepath.Join(dir, "recipe.toml"))
		return err != nil || !slices.Contains(r.Directions, d) || r.Model.Captions() || r.Model.WritesObjectTags() != (kind == synthesiser)
	})
	switch work := map[string]string{synthesiser: "writes tags for", translator: "translates", teacher: "translates"}[kind]; len(candidates) {
	case 0:
		return "", fmt.Errorf("%[1]s.run: no run in %[2]s %[3]s %[4]s. Name one that does, or leave the key out to have one trained", kind, dir, work, d)
	case 1:
		return candidates[0], nil
	}
	return "", fmt.Errorf("%s.run: name one of %s", kind, strings.Join(candidates, ", "))
}

// Helpers lists the runs that this one needs besides its parent: those that make its synthetic rows, or its other
// members. In a run's recipe they are relative to its folder.
func (r Resolved) Helpers() (paths []string) {
	paths = slices.Clone(r.Members[min(1, len(r.Members)):])
	for _, source := range slices.Concat(r.Sources, r.VocabularySources) {
		paths = append(paths, source.TranslatedBy, source.TaggedBy, source.TaughtBy)
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return path == "" })
}

// MoveHelpers rewrites the path of each helper and each member.
func (r *Resolved) MoveHelpers(move func(path string) string) {
	r.Members = slices.Clone(r.Members)
	for i, path := range r.Members {
		r.Members[i] = move(path)
	}
	r.eachSource(func(source *corpus.Source) {
		for _, path := range []*string{&source.TranslatedBy, &source.TaggedBy, &source.TaughtBy} {
			if *path != "" {
				*path = move(*path)
			}
		}
	})
}

// eachSource lets visit change every source, in lists that are then the recipe's alone.
func (r *Resolved) eachSource(visit func(*corpus.Source)) {
	r.Sources, r.VocabularySources = slices.Clone(r.Sources), slices.Clone(r.VocabularySources)
	for _, sources := range [][]corpus.Source{r.Sources, r.VocabularySources} {
		for i := range sources {
			visit(&sources[i])
		}
	}
}
