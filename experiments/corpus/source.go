// Package corpus describes, finds and reads parallel text.
package corpus

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"anuvad/experiments/scenes"
)

// The usual splits. Any other name is allowed, and is treated as Test is.
const (
	Train     = "train"
	Dev       = "dev"
	Test      = "test"
	Challenge = "challenge"
)

// Format says how a Source is stored.
type Format string

// The formats.
const (
	Lines        Format = "lines"         // line-aligned files, one for each language
	Table        Format = "table"         // one TSV or CSV file, with a column for each language
	VisualGenome Format = "visual-genome" // a table whose rows also have an image and a box
	Monolingual  Format = "monolingual"   // one file in the second language, which a run translates into the first
	Generated    Format = "scenes"        // the built-in scenes, which have no files
)

// Source is one split of one corpus in one pair of languages. It serves either direction.
type Source struct {
	Corpus string `toml:"corpus" json:"corpus"`
	Split  string `toml:"split" json:"split"`
	// Languages has two codes, in the order of the files or of a headerless table's columns. Text without
	// references has one.
	Languages []string `toml:"languages" json:"languages"`
	Format    Format   `toml:"format" json:"format"`
	Files     []string `toml:"files,omitempty" json:"files,omitempty"`
	// References are further line-aligned translations into the second language.
	References []string `toml:"references,omitempty" json:"references,omitempty"`
	// Images are the folders of its photos, if they are not where PhotoFolders looks by default.
	Images []string `toml:"images,omitempty" json:"images,omitempty"`
	// Weight is how often training sees each row, relative to other sources.
	Weight float64 `toml:"weight,omitzero" json:"weight,omitempty"`
	// HoldOut, if set, says that the files are cut into splits, of which this Source is the one named by Split.
	HoldOut *HoldOut `toml:"hold_out,omitempty" json:"hold_out,omitempty"`
	// Seed generates the built-in scenes.
	Seed int64 `toml:"seed,omitzero" json:"seed,omitempty"`
	// Checksum is what Sum gave when a run was created.
	Checksum string `toml:"checksum,omitempty" json:"checksum,omitempty"`

	// OwnTags says where the files themselves hold object tags, if they do. Tags that are found by image id replace
	// those: from TagFiles, of which TagChecksum is the TagSum, or from what a Detector sees in the photos.
	OwnTags     string   `toml:"own_tags,omitempty" json:"own_tags,omitempty"`
	TagFiles    []string `toml:"tag_files,omitempty" json:"tag_files,omitempty"`
	TagChecksum string   `toml:"tag_checksum,omitempty" json:"tag_checksum,omitempty"`
	Detector    string   `toml:"detector,omitempty" json:"detector,omitempty"`

	// Synthetic names the parts of each row that a model wrote, like "tags" or "en and tags". It must be said wherever
	// rows show. TranslatedBy and TaggedBy are the runs that write them, if the files do not hold them yet.
	Synthetic    string `toml:"synthetic,omitempty" json:"synthetic,omitempty"`
	TranslatedBy string `toml:"translated_by,omitempty" json:"translated_by,omitempty"`
	TaggedBy     string `toml:"tagged_by,omitempty" json:"tagged_by,omitempty"`
	// TaughtBy is the run that writes the Synthetic side anew, for a student to learn.
	TaughtBy string `toml:"taught_by,omitempty" json:"taught_by,omitempty"`
	// Home is the folder of the run that keeps those rows and a detector's tags.
	Home string `toml:"-" json:"-"`
}

// Scenes lists every split of the built-in scenes, from English to each other language.
func Scenes(seed int64) []Source {
	var sources []Source
	for _, language := range scenes.Languages[1:] {
		for _, split := range scenes.Splits {
			sources = append(sources, Source{
				Corpus: "scenes", Split: split, Languages: []string{english, language}, Format: Generated, Weight: 1, Seed: seed,
			})
		}
	}
	return sources
}

// Declare describes files that a recipe names: one table, or a file for each language followed by any further references.
func Declare(corpus, split string, languages, files []string) (Source, error) {
	s := Source{Corpus: corpus, Split: split, Languages: languages, Format: Lines, Files: files, Weight: 1}
	switch {
	case len(files) > 2:
		s.Files, s.References = files[:2], files[2:]
	case len(files) == 1 && len(languages) == 2:
		t, err := inspectTable(files[0], languages)
		if err != nil {
			return s, err
		}
		if _, err := t.columnsFor(languages); err != nil {
			return s, err
		}
		s.Format = t.format()
	}
	if err := s.Validate(); err != nil {
		return s, err
	}
	return s.withOwnTags(), nil
}

// Direction is the source's languages in their own order. To is empty if it has no references.
func (s Source) Direction() Direction {
	var codes [2]string
	copy(codes[:], s.Languages)
	return Direction{codes[0], codes[1]}
}

// Serves reports whether the source can be read in a direction. Of a model's translations, only a teacher's are learnt.
func (s Source) Serves(d Direction) bool {
	own := s.Direction()
	if slices.Contains(strings.Fields(s.Synthetic), d.To) != (s.TaughtBy != "") {
		return false
	}
	return d == own || s.HasReferences() && d == own.Reverse() || !s.HasReferences() && d.From == own.From
}

// HasReferences reports whether rows have a Target.
func (s Source) HasReferences() bool { return len(s.Languages) > 1 }

// Generated reports whether the source is the built-in scenes, which must be said wherever its scores show.
func (s Source) Generated() bool { return s.Format == Generated }

// String names the source, like "vg dev en-hi" or "news train en-hi (synthetic tags)".
func (s Source) String() string {
	name := fmt.Sprintf("%s %s %s", s.Corpus, s.Split, strings.Join(s.Languages, "-"))
	if s.Synthetic != "" {
		name += " (synthetic " + s.Synthetic + ")"
	}
	return name
}

func (s Source) paths() []string { return slices.Concat(s.Files, s.References) }

// Validate checks the description, without opening any file.
func (s Source) Validate() error {
	if err := s.validate(); err != nil {
		return fmt.Errorf("corpus %s: %w", s, err)
	}
	return nil
}

func (s Source) validate() error {
	switch {
	case s.Corpus == "" || s.Split == "":
		return errors.New("it needs a name and a split")
	case len(s.Languages) == 0 || len(s.Languages) > 2 || !s.HasReferences() && s.Split == Train:
		return errors.New(`languages must be two codes, like ["en", "hi"]`)
	case s.Weight < 0 || math.IsNaN(s.Weight) || math.IsInf(s.Weight, 0):
		return fmt.Errorf("weight is %v; it must be a positive number", s.Weight)
	case len(s.References) > 0 && (s.Format != Lines || !s.HasReferences()):
		return errors.New("further references go only with two line-aligned files")
	}
	if s.HasReferences() {
		if _, err := ParseDirection(s.Direction().String()); err != nil {
			return err
		}
	}
	if err := s.HoldOut.validate(s.Split); err != nil {
		return err
	}
	switch s.Format {
	case Lines:
		if len(s.Files) != len(s.Languages) {
			return fmt.Errorf("it has %d files for %d languages; give one table, or one file for each language", len(s.Files), len(s.Languages))
		}
	case Table, VisualGenome, Monolingual:
		if len(s.Files) != 1 {
			return fmt.Errorf("it has %d files, but a table is one file", len(s.Files))
		}
	case Generated:
		unknown := func(language string) bool { return !slices.Contains(scenes.Languages, language) }
		if slices.ContainsFunc(s.Languages, unknown) || !slices.Contains(scenes.Splits, s.Split) {
			return fmt.Errorf("the built-in scenes have the languages %v and the splits %v", scenes.Languages, scenes.Splits)
		}
	default:
		return fmt.Errorf("format %q is not one of %s, %s, %s, %s and %s", s.Format, Lines, Table, VisualGenome, Monolingual, Generated)
	}
	return nil
}

// Sum is a checksum of the source's files, wherever they lie, or of the text that it generates.
func (s Source) Sum() (string, error) {
	sum := sha256.New()
	if s.Generated() {
		for _, scene := range scenes.Generate(s.Seed, s.Split) {
			for _, language := range s.Languages {
				fmt.Fprintln(sum, scene.Caption(language))
			}
		}
	}
	for _, path := range s.paths() {
		file, err := os.Open(path)
		if err != nil {
			return "", err
		}
		size, err := io.Copy(sum, file)
		file.Close()
		if err != nil {
			return "", err
		}
		fmt.Fprintf(sum, "\x00%d\x00", size) // so that text moved from one file to the next is a change
	}
	return fmt.Sprintf("sha256:%x", sum.Sum(nil)), nil
}

// Verify checks that the data still has its Checksum, if one is recorded.
func (s Source) Verify() error {
	if s.Checksum == "" {
		return nil
	}
	sum, err := s.Sum()
	if err != nil || sum == s.Checksum {
		return err
	}
	return fmt.Errorf("corpus %s has changed since the run was created; restore %s, or start a new run", s, s.origin())
}

func (s Source) origin() string {
	if s.Generated() {
		return "the built-in scenes"
	}
	return strings.Join(s.paths(), " and ")
}
