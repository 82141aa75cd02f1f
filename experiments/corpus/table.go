package corpus

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"anuvad/experiments/textfile"
)

// A table is what the first rows of a TSV or CSV file say about its layout.
type table struct {
	dialect
	path      string
	roles     []string // one for each column
	header    bool
	firstLine int      // of the data, after any title and header
	sample    []record // the first rows of data
}

// titleRows is how far down a header may be.
const titleRows = 10

var visualGenomeRoles = slices.Concat([]string{imageRole}, boxRoles[:], []string{sourceRole, targetRole})

func isCSV(path string) bool {
	return strings.EqualFold(filepath.Ext(textfile.PlainName(path)), ".csv")
}

// inspectTable works out a file's layout. A file of plain lines is a table of one column.
func inspectTable(path string, expected []string) (*table, error) {
	dialects := []dialect{{'\t', false}, {'\t', true}, {',', true}, {';', true}, {'|', true}}
	if isCSV(path) {
		dialects = dialects[1:]
	}
	var candidates []*table
	var quoting error
	for _, d := range dialects {
		sample, err := d.sample(path)
		if err != nil && !d.quoted {
			return nil, err
		}
		quoting = errors.Join(quoting, err)
		t := &table{dialect: d, path: path, sample: sample}
		if t.findHeader(expected) || t.findVisualGenome() {
			return t, nil
		}
		candidates = append(candidates, t)
	}
	if !isCSV(path) {
		candidates = candidates[:1] // sentences have commas, so only the file's name can say that those separate cells
	} else if _, err := (dialect{'\t', false}).sample(path); err != nil {
		return nil, err
	}
	best := slices.MaxFunc(candidates, func(a, b *table) int { return a.rowsWith(hasPair) - b.rowsWith(hasPair) })
	if len(best.sample) == 0 && quoting != nil {
		return nil, quoting
	}
	switch {
	case 2*best.rowsWith(hasPair) >= max(len(best.sample), 1):
		best.roles = []string{sourceRole, targetRole}
	case slices.ContainsFunc(candidates, func(t *table) bool { return t.mostRows(func(r record) bool { return r.filled() > 2 }) }):
		return nil, fmt.Errorf("%s has more than two columns and %w; add a first row that names them, like en and hi", path, errNoHeader)
	default:
		best.roles = []string{sourceRole}
	}
	return best, nil
}

var errNoHeader = errors.New("no header")

func hasPair(r record) bool { return r.filled() == 2 }

func (t *table) rowsWith(test func(record) bool) int {
	n := 0
	for _, r := range t.sample {
		if test(r) {
			n++
		}
	}
	return n
}

func (t *table) mostRows(test func(record) bool) bool { return 2*t.rowsWith(test) > len(t.sample) }

func (t *table) findHeader(expected []string) bool {
	for i, r := range t.sample[:min(len(t.sample), titleRows)] {
		// A header in quotes is left to the quoted dialect, since every other cell will have them too.
		if roles, ok := headerRoles(r, expected); ok && (t.quoted || !strings.Contains(strings.Join(r.cells, ""), `"`)) {
			t.roles, t.header, t.firstLine, t.sample = roles, true, r.line+1, t.sample[i+1:]
			return true
		}
	}
	return false
}

// findVisualGenome recognises rows that start with an image id and a box. Narrower rows before the first are titles.
func (t *table) findVisualGenome() bool {
	const textColumn = 5
	region := func(r record) bool {
		return r.filled() > textColumn && !slices.ContainsFunc(r.cells[1:textColumn], func(cell string) bool {
			_, ok := wholeNumber(cell)
			return !ok
		})
	}
	first := slices.IndexFunc(t.sample, func(r record) bool { return r.filled() > textColumn })
	if first < 0 || first > titleRows || 2*t.rowsWith(region) < len(t.sample)-first {
		return false
	}
	t.roles, t.firstLine, t.sample = visualGenomeRoles, t.sample[first].line, t.sample[first:]
	if t.rowsWith(func(r record) bool { return r.filled() > textColumn+1 }) == 0 {
		t.roles = t.roles[:textColumn+1] // released without its references
	}
	return true
}

func (t *table) format() Format {
	if slices.Contains(t.roles, imageRole) && slices.Contains(t.roles, boxRoles[0]) {
		return VisualGenome
	}
	return Table
}

// columnsFor lists the column of each language, then those of any further references.
func (t *table) columnsFor(languages []string) ([]int, error) {
	var columns []int
	for side, language := range languages {
		found := t.columnsOf(language)
		if len(found) == 0 {
			// An unnamed column goes by its place, unless the other language is named and has taken that place.
			found = t.columnsOf([]string{sourceRole, targetRole}[side])
			if len(found) == 0 && slices.Contains(t.roles, languages[len(languages)-1-side]) {
				found = t.columnsOf([]string{targetRole, sourceRole}[side])
			}
		}
		switch {
		case len(found) == 0 && t.header:
			return nil, fmt.Errorf("%s, line %d: the header has no column named %s", t.path, t.firstLine-1, language)
		case len(found) == 0:
			return nil, fmt.Errorf("%s has one column of text where two are needed; separate them with a tab, or name a CSV file .csv", t.path)
		case side == 0 && len(languages) == 2:
			found = found[:1]
		}
		columns = append(columns, found...)
	}
	return columns, nil
}

func (t *table) columnsOf(role string) []int {
	var columns []int
	for i := range t.roles {
		if t.roles[i] == role {
			columns = append(columns, i)
		}
	}
	return columns
}
