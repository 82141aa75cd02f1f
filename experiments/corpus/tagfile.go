package corpus

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"anuvad/experiments/photo"
)

// ReadTags reads each photo's first tags, by image id. A row is an id and then its tags, or a header names those two
// columns among others, as in Silo NLP's files.
func ReadTags(path string) (map[string][]string, error) {
	sample, err := dialect{separator: '\t'}.sample(path)
	if err != nil {
		return nil, err
	}
	d := dialect{tagSeparator(sample), true}
	if d.separator == '\t' && d.eachRecord(path, 1, func(record) error { return nil }) != nil {
		d.quoted = false // the quotes in its sentences are literal
	}
	if sample, err = d.sample(path); err != nil {
		return nil, err
	}
	layout := tagLayoutOf(sample)
	tags, lines := map[string][]string{}, map[string]int{}
	err = d.eachRecord(path, layout.firstLine, func(r record) error {
		id, own, fault := layout.read(r, d.separator)
		if earlier, twice := tags[id]; twice && fault == "" && !slices.Equal(earlier, own) {
			fault = fmt.Sprintf("image %s has other tags in line %d: delete one of the two", id, lines[id])
		}
		if fault != "" {
			return fmt.Errorf("%s, line %d: %s", path, r.line, fault)
		}
		tags[id], lines[id] = own, r.line
		return nil
	})
	if err != nil {
		return nil, err
	} else if len(tags) == 0 {
		return nil, fmt.Errorf("%s has no tags: %s", path, tagRowShape)
	}
	return tags, nil
}

const tagRowShape = "each row needs an image id, a tab and tags between commas, or a header that names the columns image_id and tags"

// tagSeparator is a tab if any row has one, and else the mark that most often comes first in a row.
func tagSeparator(sample []record) rune {
	firsts := map[rune]int{}
	for _, r := range sample {
		if len(r.cells) > 1 {
			return '\t'
		} else if i := strings.IndexAny(r.cells[0], ",;|"); i >= 0 {
			firsts[rune(r.cells[0][i])]++
		}
	}
	return slices.MaxFunc([]rune("\t,;|"), func(a, b rune) int { return firsts[a] - firsts[b] })
}

// tagLayout says where a tag file has its ids and its tags. Without a header it has no width.
type tagLayout struct{ firstLine, image, tags, width int }

func tagLayoutOf(sample []record) tagLayout {
	for _, r := range sample[:min(len(sample), titleRows)] {
		column := func(role string) int {
			return slices.IndexFunc(r.cells, func(cell string) bool { return roleOf(cell, nil) == role })
		}
		image := column(imageRole)
		if image < 0 {
			image = column(serialRole)
		}
		if tags := column(tagsRole); image >= 0 && tags >= 0 {
			return tagLayout{r.line + 1, image, tags, r.filled()}
		}
	}
	return tagLayout{firstLine: 1, tags: 1}
}

func (l tagLayout) read(r record, separator rune) (id string, tags []string, fault string) {
	cells := r.cells
	if separator == ',' && l.tags == 1 && l.width <= 2 { // the tags' own commas need no quotes here
		cells = []string{cells[0], strings.Join(cells[1:], ",")}
	} else if width := cmp.Or(l.width, 2); r.filled() > width || len(cells) <= l.image || len(cells) < l.tags {
		return "", nil, fmt.Sprintf("expected %d columns, found %d: %s", width, r.filled(), tagRowShape)
	}
	if id = imageID(cells[l.image]); id == "" {
		return "", nil, "the row has no image id: " + tagRowShape
	}
	if l.tags < len(cells) {
		tags = tagsInCell(strings.Trim(cells[l.tags], `"`))
	}
	return TagKey(id), tags, ""
}

// TagKey is what ReadTags files an image id under: without the ending that it has if it is a photo's name.
func TagKey(image string) string { return cmp.Or(photo.ID(image), image) }
