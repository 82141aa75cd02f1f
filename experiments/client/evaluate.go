package client

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"anuvad/experiments/corpus"
	"anuvad/experiments/messages"
	"anuvad/experiments/photo"
	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
	"anuvad/experiments/textfile"
)

// Evaluation is a split that has been added to a run.
type Evaluation struct {
	Name string
	run.Split
	Unfinished  int // outputs that reached the length limit
	Problems    []corpus.Problem
	Uncaptioned []corpus.Problem // rows with no usable photo or box, whose output is blank
}

// Evaluate translates the data at path and keeps it in the run as a new split, with any references and controls. An
// empty name takes a free one after the file. No split is ever replaced. progress is told how many lines are done.
func (c *Client) Evaluate(ctx context.Context, m Model, path, name string, progress func(done, all int)) (Evaluation, error) {
	var e Evaluation
	if err := m.check(); err != nil {
		return e, err
	}
	resolved, err := m.Run.Recipe()
	if err != nil {
		return e, err
	}
	taken := func(name string) bool {
		return slices.Contains(resolved.HeldOut(), name) || m.Run.HasSplit(name, m.Direction)
	}
	if name != "" {
		if err := run.CheckName(name); err != nil {
			return e, err
		} else if taken(name) {
			return e, fmt.Errorf("%s already has a split called %s: choose another --name", m.Run.Name, name)
		}
	}
	source, err := corpus.Find(path, m.Direction)
	if err != nil {
		return e, err
	}
	if resolved.Model.ReadsObjectTags() {
		if source.TagFiles, err = m.Tags.filesFor(source, resolved); err != nil {
			return e, err
		}
	}
	set, err := source.Load(m.Direction)
	if err != nil {
		return e, err
	} else if len(set.Rows) == 0 {
		return e, fmt.Errorf("%s is empty: there is nothing to translate", path)
	}
	source.Images = photoFolders(source, resolved)
	e.Source, e.Regions, e.Problems = set.Sources(), source.Regions(set.Rows), set.Problems
	captions := resolved.Model.Captions()
	if captions && photo.Found(e.Regions) == 0 {
		return e, fmt.Errorf("%s captions photos, and no row of %s has one: give a Visual Genome file with its photos in a folder called images beside it", m.Run.Name, path)
	}
	if source.HasReferences() {
		e.References = set.References()
	}

	work := passes{client: c, model: m, path: path, rows: set.Rows, sources: e.Source, progress: progress, all: len(e.Source)}
	if captions {
		work.regions = e.Regions
	}
	if resolved.Model.ReadsObjectTags() {
		if e.Tags = set.Tags(); e.Untagged() < len(e.Source) {
			work.all *= 1 + len(run.ControlNames)
		}
	}

	checkpoint := m.Run.Status().Best
	translations, err := work.translate(ctx, e.Tags)
	if err != nil {
		return e, err
	}
	e.Output = textsOf(translations)
	for i, translation := range translations {
		if translation.Error != "" {
			e.Uncaptioned = append(e.Uncaptioned, corpus.Problem{File: path, Line: set.Rows[i].Line, Detail: translation.Error})
		}
		if translation.Unfinished {
			e.Unfinished++
		}
	}
	if e.Tags != nil {
		if err := e.addControls(ctx, &work); err != nil {
			return e, err
		}
	}
	if !reflect.DeepEqual(checkpoint, m.Run.Status().Best) {
		return e, fmt.Errorf("%s saved a better checkpoint meanwhile, so the output would not be one model's: evaluate again, or stop it first", m.Run.Name)
	}

	if e.Name = name; name == "" {
		stem := splitName(source, m.Beam)
		e.Name = stem
		for n := 2; taken(e.Name); n++ {
			if kept, err := m.Run.ReadSplit(e.Name, m.Direction); err == nil && sameSplit(kept, e.Split) {
				return e, nil
			}
			e.Name = fmt.Sprintf("%s-%d", stem, n)
		}
	}
	return e, m.Run.WriteSplit(e.Name, m.Direction, e.Split)
}

// passes translates the same rows once, or once more for each control.
type passes struct {
	client  *Client
	model   Model
	path    string
	rows    []corpus.Row
	sources []string
	regions []photo.Region // for a captioner

	progress  func(done, all int)
	done, all int
}

func (p *passes) translate(ctx context.Context, tags [][]string) (all []messages.Translation, err error) {
	for chunk := range slices.Chunk(p.sources, chunkLines) {
		p.progress(p.done, p.all)
		first := len(all)
		var translations []messages.Translation
		if p.regions != nil {
			translations, err = p.client.Caption(ctx, p.model, p.regions[first:][:len(chunk)])
		} else {
			own := tags[min(first, len(tags)):min(first+len(chunk), len(tags))] // there may be none
			translations, err = p.client.translateChunk(ctx, p.model, chunk, own, func(i int) string {
				return fmt.Sprintf("%s, line %d", p.path, p.rows[first+i].Line)
			})
		}
		if err != nil {
			return nil, err
		}
		all, p.done = append(all, translations...), p.done+len(chunk)
	}
	return all, nil
}

func textsOf(translations []messages.Translation) (texts []string) {
	for _, translation := range translations {
		texts = append(texts, translation.Text)
	}
	return texts
}

// photoFolders is where a source's photos are looked for: beside it, then where the run's own are.
func photoFolders(source corpus.Source, resolved recipe.Resolved) []string {
	folders := source.PhotoFolders()
	for _, own := range resolved.Sources {
		folders = append(folders, own.Images...)
	}
	for i, folder := range folders {
		folders[i], _ = filepath.Abs(folder) // dropped below if that fails
	}
	return slices.DeleteFunc(slices.Compact(folders), func(folder string) bool {
		info, err := os.Stat(folder)
		return err != nil || !info.IsDir()
	})
}

// splitName names a split after its file, without the ending, and after a beam that is not the run's own.
func splitName(source corpus.Source, beam int) string {
	file := filepath.Base(textfile.PlainName(source.Files[0]))
	name := strings.TrimSuffix(file, filepath.Ext(file))
	if run.CheckName(name+"-beam000-000") != nil {
		name = source.Split
	}
	if beam > 0 {
		name += fmt.Sprintf("-beam%d", beam)
	}
	return name
}

func sameSplit(a, b run.Split) bool {
	return slices.Equal(a.Source, b.Source) && slices.Equal(a.Output, b.Output) && slices.EqualFunc(a.References, b.References, slices.Equal) &&
		sameTags(a.Tags, b.Tags)
}
