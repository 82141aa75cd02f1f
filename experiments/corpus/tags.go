package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// TagSeparator stands between a sentence and its photo's tags, of which a model reads at most MostTags.
const (
	TagSeparator = "##"
	MostTags     = 10
)

// SplitTags reads tags that stand between commas.
func SplitTags(text string) (tags []string) {
	for tag := range strings.SplitSeq(text, ",") {
		if tag = strings.TrimSpace(tag); tag != "" {
			tags = append(tags, tag)
		}
	}
	return tags
}

// FirstTags is those of tags that a model reads.
func FirstTags(tags []string) []string { return tags[:min(len(tags), MostTags)] }

// tagsInCell also takes ['cup', 'bowl'], which is how a data frame writes a list.
func tagsInCell(cell string) []string {
	if cell = strings.TrimSpace(cell); strings.HasPrefix(cell, "[") && strings.HasSuffix(cell, "]") {
		cell = quotedTag.ReplaceAllString(cell[1:len(cell)-1], "$1$2,")
	}
	return FirstTags(SplitTags(cell))
}

var quotedTag = regexp.MustCompile(`'([^']*)'|"([^"]*)"`)

// The places in which a source's own files may hold tags.
const (
	tagsInColumn   = "column"
	tagsInSentence = "sentence" // after the English, as in Silo NLP's inputs
)

// TagFileName is the tag file that is found beside a Visual Genome, and in which a run keeps its detector's tags.
const TagFileName = "object-tags.tsv"

// HasTags reports whether rows have Tags.
func (s Source) HasTags() bool {
	return s.Generated() || s.OwnTags != "" || len(s.TagPaths()) > 0 || s.TaggedBy != ""
}

// TagPaths lists the files from which the source's rows get tags by their image ids.
func (s Source) TagPaths() []string {
	if s.Detector != "" {
		return []string{filepath.Join(s.Home, TagFileName)}
	}
	return s.TagFiles
}

// NearbyTags is the tag file beside a Visual Genome or a level up, if there is one.
func (s Source) NearbyTags() []string {
	if s.Format != VisualGenome {
		return nil
	}
	dir := filepath.Dir(s.Files[0])
	for _, dir := range []string{dir, filepath.Dir(dir)} {
		for _, name := range []string{TagFileName, TagFileName + ".gz"} {
			if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
				return []string{filepath.Join(dir, name)}
			}
		}
	}
	return nil
}

// NamesPhotos reports whether rows have image ids to find tags by.
func (s Source) NamesPhotos() bool {
	if s.Format == Table {
		t, err := inspectTable(s.Files[0], s.Languages)
		return err == nil && slices.Contains(t.roles, imageRole)
	}
	return s.Format == VisualGenome
}

// photoTags joins the source's tag files. The first to name a photo holds.
func (s Source) photoTags() (map[string][]string, error) {
	all := map[string][]string{}
	for _, path := range slices.Backward(s.TagPaths()) {
		tags, err := ReadTags(path)
		if err != nil {
			return nil, err
		}
		maps.Copy(all, tags)
	}
	return all, nil
}

// TagSum is a checksum of the source's TagFiles, or "" if it has none.
func (s Source) TagSum() (string, error) {
	if len(s.TagFiles) == 0 {
		return "", nil
	}
	return Source{Files: s.TagFiles}.Sum()
}

// VerifyTags checks that the tag files still have their TagChecksum, if one is recorded.
func (s Source) VerifyTags() error {
	if s.TagChecksum == "" {
		return nil
	}
	sum, err := s.TagSum()
	if err != nil { // not wrapped, as callers have another remedy for missing text
		return errors.New(err.Error() + ": if the tags have moved, resume with --set data.tags=FILE")
	} else if sum != s.TagChecksum {
		return fmt.Errorf("the tags in %s are not those that the run was created with; restore them, or start a new run", strings.Join(s.TagFiles, " and "))
	}
	return nil
}

// TagCoverage says how many of a source's photos its tag files have no line for.
type TagCoverage struct {
	Photos  int    `json:"photos"`
	Lacking int    `json:"lacking"`
	First   string `json:"first,omitempty"` // of those, as "image 12, at line 3"
}

// TagCoverage is zero for a source whose tags come from no such file.
func (s Source) TagCoverage() (c TagCoverage, err error) {
	tags, err := s.photoTags()
	if len(tags) == 0 {
		return c, err
	}
	seen := map[string]bool{}
	s.TagFiles, s.Detector = nil, ""
	err = s.Each(s.Direction(), func(row Row) error {
		if _, listed := tags[TagKey(row.Image)]; !listed && !seen[row.Image] {
			c.Lacking, c.First = c.Lacking+1, cmp.Or(c.First, fmt.Sprintf("image %s, at line %d", row.Image, row.Line))
		}
		seen[row.Image] = true
		return nil
	}, nil)
	c.Photos = len(seen)
	return c, err
}

// cutTags parts a sentence from the tags that follow it, and reports whether it has that shape.
func cutTags(text string) (sentence string, tags []string, tagged bool) {
	sentence, list, tagged := strings.CutLast(text, TagSeparator)
	if !tagged || blank(sentence) || !blank(list) && list[0] == ' ' {
		return text, nil, false
	}
	return sentence, FirstTags(SplitTags(list)), true
}

func (s Source) englishOf(row *Row) *string {
	if s.Languages[0] == english {
		return &row.Source
	}
	return &row.Target
}

// withOwnTags notes the tags and the synthetic text that the source's files hold. What cannot be read holds neither,
// and is reported when it is loaded.
func (s Source) withOwnTags() Source {
	if s.Format != Lines {
		t, err := inspectTable(s.Files[0], s.Languages)
		if err != nil {
			return s
		}
		if column := slices.Index(t.roles, syntheticRole); column >= 0 && len(t.sample) > 0 && column < len(t.sample[0].cells) {
			s.Synthetic = syntheticParts(t.sample[0].cells[column], s.Languages)
		}
		if slices.Contains(t.roles, tagsRole) {
			s.OwnTags = tagsInColumn
			return s
		}
	}
	if !slices.Contains(s.Languages, english) {
		return s
	}
	tagged := 0
	err := s.read(func(row Row) error {
		if _, _, ok := cutTags(*s.englishOf(&row)); ok {
			tagged++
		} else if !blank(*s.englishOf(&row)) {
			return errEnough
		}
		return nil
	}, func(Problem) {})
	if err == nil && tagged > 0 {
		s.OwnTags = tagsInSentence
	}
	return s
}
