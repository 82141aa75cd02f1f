package corpus

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const syntheticTags = "tags"

// TranslatedWith is the source with its first side written by the run at a path, from its second.
func (s Source) TranslatedWith(run string) Source {
	s.TranslatedBy, s.Synthetic = run, s.Languages[0]
	return s
}

// TaughtWith is the source with its side in a language written by the run at a path, from the other.
func (s Source) TaughtWith(run, language string) Source {
	s.TaughtBy, s.Synthetic = run, language
	return s
}

// TaggedWith is the source with tags guessed by the run at a path.
func (s Source) TaggedWith(run string) Source {
	s.TaggedBy, s.Synthetic = run, syntheticParts(s.Synthetic+" "+syntheticTags, s.Languages)
	return s
}

// syntheticParts keeps those of a text's words that name a part of a row.
func syntheticParts(text string, languages []string) string {
	parts := slices.DeleteFunc(strings.Fields(text), func(word string) bool { return word != syntheticTags && !slices.Contains(languages, word) })
	return strings.Join(slices.Compact(parts), " and ")
}

// MadeInRun reports whether a run must write the source's rows, to KeptPath, before they can be read.
func (s Source) MadeInRun() bool { return s.TranslatedBy != "" || s.TaggedBy != "" || s.TaughtBy != "" }

// Original is the source as it can be read before a run has added anything to it.
func (s Source) Original() Source {
	if s.TaughtBy != "" {
		s.TaughtBy, s.Synthetic = "", ""
	}
	s.TranslatedBy, s.TaggedBy, s.Detector = "", "", ""
	return s
}

// KeptPath is where a run keeps the rows that it made.
func (s Source) KeptPath() string {
	name := fmt.Sprintf("train.%s.%s.%.8s.tsv", strings.ReplaceAll(s.Corpus, "/", "-"), s.Direction(), strings.TrimPrefix(s.Checksum, "sha256:"))
	if s.TaughtBy != "" {
		name = strings.TrimSuffix(name, "tsv") + "taught-" + s.Synthetic + ".tsv"
	}
	return filepath.Join(s.Home, "synthetic", name)
}

// KeptHeader is the first line of the table at KeptPath, for rows in a direction. It is a table like any other.
func (s Source) KeptHeader(d Direction) string {
	return s.keptCells("line", d.From, d.To, "tags", "synthetic")
}

// KeptLine is a row of that table.
func (s Source) KeptLine(row Row) string {
	return s.keptCells(strconv.Itoa(row.Line), row.Source, row.Target, strings.Join(row.Tags, ","), s.Synthetic)
}

var oneCell = strings.NewReplacer("\t", " ", "\n", " ", "\r", " ", `"`, `""`)

func (s Source) keptCells(line, source, target, tags, synthetic string) string {
	cells := []string{line, source, target, tags, synthetic}
	if s.TaggedBy == "" {
		cells = []string{line, source, target, synthetic}
	}
	for i, cell := range cells {
		if cells[i] = oneCell.Replace(cell); strings.Contains(cell, `"`) {
			cells[i] = `"` + cells[i] + `"`
		}
	}
	return strings.Join(cells, "\t") + "\n"
}

// kept describes the table at KeptPath.
func (s Source) kept() (Source, error) {
	if _, err := os.Stat(s.KeptPath()); err != nil || s.Home == "" {
		return s, fmt.Errorf("corpus %s has not been made yet: its run does that when it starts", s)
	}
	s.Format, s.Files, s.References, s.OwnTags = Table, []string{s.KeptPath()}, nil, ""
	return s, nil
}
