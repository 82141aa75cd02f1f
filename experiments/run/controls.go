package run

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"anuvad/experiments/corpus"
	"anuvad/experiments/tagging"
	"anuvad/experiments/textfile"
)

// The controls, which show whether the picture helped.
const (
	Shuffled = "shuffled" // each line has the tags of another photo
	Untagged = "untagged" // no line has any
)

// ControlNames lists the controls in the order in which they are shown.
var ControlNames = []string{Shuffled, Untagged}

// ControlTags gives, by control, the tags that each of a split's rows is translated with.
func ControlTags(rows []corpus.Row) map[string][][]string {
	tags, images := make([][]string, len(rows)), make([]string, len(rows))
	for i, row := range rows {
		tags[i], images[i] = row.Tags, row.Image
	}
	return map[string][][]string{Shuffled: tagging.Shuffle(tags, images), Untagged: make([][]string, len(rows))}
}

// ControlPath is the plain text of a split's output under a control. With no control it is OutputPath.
func (r Run) ControlPath(split string, d corpus.Direction, control string) string {
	if control == "" {
		return r.OutputPath(split, d)
	}
	return r.splitPath(split, d, control)
}

// HasControl reports whether a split has been written in full, and under that control too.
func (r Run) HasControl(split string, d corpus.Direction, control string) bool {
	return r.HasSplit(split, d) && exists(r.ControlPath(split, d, control))
}

func (r Run) tagsPath(split string, d corpus.Direction) string { return r.splitPath(split, d, "tags") }

func (s Split) checkControls() error {
	if s.Tags != nil && len(s.Tags) != len(s.Source) {
		return fmt.Errorf("%d lines of tags stand against %d of source", len(s.Tags), len(s.Source))
	}
	for _, name := range slices.Sorted(maps.Keys(s.Controls)) {
		if !slices.Contains(ControlNames, name) {
			return fmt.Errorf("no control is called %q", name)
		} else if n := len(s.Controls[name]); n != len(s.Source) {
			return fmt.Errorf("%d %s lines stand against %d of source", n, name, len(s.Source))
		}
	}
	return nil
}

// writeControls also removes what an earlier split of that name had and this one lacks.
func (r Run) writeControls(split string, d corpus.Direction, s Split) error {
	var tags []string
	for _, own := range s.Tags {
		tags = append(tags, strings.Join(own, ","))
	}
	err := replaceLines(r.tagsPath(split, d), tags)
	for _, name := range ControlNames {
		err = errors.Join(err, replaceLines(r.ControlPath(split, d, name), s.Controls[name]))
	}
	return err
}

// ReadTags gives the tags that each line of a split was translated with, or nil if the run reads none.
func (r Run) ReadTags(split string, d corpus.Direction) (tags [][]string, err error) {
	if !exists(r.tagsPath(split, d)) {
		return nil, nil
	}
	err = textfile.EachAligned([]string{r.tagsPath(split, d), r.SourcePath(split, d)}, func(_ int, texts []string) error {
		tags = append(tags, corpus.SplitTags(texts[0]))
		return nil
	})
	return tags, err
}

func (r Run) readControls(split string, d corpus.Direction) (controls map[string][]string, err error) {
	for _, name := range ControlNames {
		if !r.HasControl(split, d, name) {
			continue
		}
		files, err := textfile.ReadAligned(r.ControlPath(split, d, name), r.SourcePath(split, d))
		if err != nil {
			return nil, err
		}
		if controls == nil {
			controls = map[string][]string{}
		}
		controls[name] = files[0]
	}
	return controls, nil
}
