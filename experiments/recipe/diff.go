package recipe

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Difference is a key on which two recipes disagree. A or B is "" where that recipe lacks the key.
type Difference struct {
	Key string `json:"key"`
	A   string `json:"a"`
	B   string `json:"b"`
}

// Values lists all that bears on the run's result: its settings, then its directions, parent and data.
func (r Resolved) Values() []Value {
	values := append(r.Settings.Values(), Value{"directions", show(r.Directions)}, Value{"parent", r.Parent}, Value{"members", strings.Join(r.Members, " ")})
	for _, source := range r.Sources {
		key := fmt.Sprintf("data.%s.%s.%s", source.Corpus, source.Split, strings.Join(source.Languages, "-"))
		text := joinFilled([]string{source.Checksum[:min(len(source.Checksum), 15)], strings.Join(source.Files, " ")}, " ")
		if len(source.Images) > 0 {
			text += ", photos in " + strings.Join(source.Images, " ")
		}
		if len(source.TagFiles) > 0 {
			text += fmt.Sprintf(", tags %.15s %s", source.TagChecksum, strings.Join(source.TagFiles, " "))
		}
		for _, made := range [][2]string{{"tagged", source.Detector}, {"translated", source.TranslatedBy}, {"synthetic tags", source.TaggedBy}, {"taught", source.TaughtBy}} {
			if made[1] != "" {
				text += fmt.Sprintf(", %s by %s", made[0], filepath.Base(made[1]))
			}
		}
		if source.Weight != 0 && source.Weight != 1 {
			text = fmt.Sprintf("weight %v, %s", source.Weight, text)
		}
		if source.HoldOut != nil {
			text = fmt.Sprintf("hold-out %+v, %s", *source.HoldOut, text)
		}
		values = append(values, Value{key, text})
	}
	return append(values, Value{"data.vocabulary", strings.Join(corporaOf(r.VocabularySources), ", ")})
}

// Diff lists what differs between two runs' recipes.
func Diff(a, b Resolved) []Difference {
	var rows []Difference
	index := map[string]int{}
	for side, values := range [][]Value{a.Values(), b.Values()} {
		for _, value := range values {
			if _, ok := index[value.Key]; !ok {
				index[value.Key] = len(rows)
				rows = append(rows, Difference{Key: value.Key})
			}
			row := &rows[index[value.Key]]
			text := []*string{&row.A, &row.B}[side]
			*text = joinFilled([]string{*text, value.Text}, "; ")
		}
	}
	return slices.DeleteFunc(rows, func(d Difference) bool { return d.A == d.B })
}
