package corpus

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"anuvad/experiments/indic"
	"anuvad/experiments/textfile"
)

// A table is what the first rows of a TSV or CSV file say about its layout.
type table struct {
	dialect
	path      string
	roles     []string // one for each column
	header    []string // its cells, if there is one
	firstLine int      // of the data, after any title and header
	sample    []record // the first rows of data
}

// titleRows is how far down a header may be.
const titleRows = 10

var visualGenomeRoles = slices.Concat([]string{imageRole}, boxRoles[:], []string{sourceRole, targetRole})

// inspectTable works out a file's layout. A file of plain lines is a table of one column.
func inspectTable(path string, expected []string) (*table, error) {
	candidates, err := readings(path)
	if err != nil {
		return nil, err
	}
	for _, t := range candidates {
		switch headed := t.findHeader(expected); {
		case headed && !slices.ContainsFunc(t.roles, holdsText):
			return nil, fmt.Errorf("%s, line %d names no column of text; %w", path, t.firstLine-1, errUnnamedColumns)
		case headed:
			return t, nil
		case t.findVisualGenome():
			return t, t.refuseUnknownHeader()
		}
	}
	best := slices.MaxFunc(candidates, func(a, b *table) int { return a.rowsWith(hasPair) - b.rowsWith(hasPair) })
	// Sentences have commas too. It takes the file's name, or a change of script at each, to show that they part cells.
	if !textfile.IsCSV(path) && (best.separator == '\t' || !best.mostRows(changesScript)) {
		best = candidates[0]
	}
	wide := func(t *table) bool { return t.mostRows(func(r record) bool { return r.filled() > 2 }) }
	switch {
	case 2*best.rowsWith(hasPair) >= max(len(best.sample), 1):
		best.roles = []string{sourceRole, targetRole}
		return best, best.refuseUnknownHeader()
	case wide(best) || textfile.IsCSV(path) && slices.ContainsFunc(candidates, wide):
		return nil, fmt.Errorf("%s has more than two columns and no header that is understood; %w", path, errUnnamedColumns)
	}
	best.roles = []string{sourceRole}
	if textfile.IsTable(path) && len(best.sample) > 1 && textfile.NamesColumn(best.sample[0].cells[0]) {
		best.takeHeader(0, best.roles)
	}
	return best, nil
}

var errUnnamedColumns = errors.New("start it with a row that names each column's language, like en and hi")

// readings samples a file in each dialect that it could be in, the likeliest first.
func readings(path string) ([]*table, error) {
	literal := &table{separator: '\t', path: path}
	var err error
	if literal.sample, err = literal.dialect.sample(path); err != nil {
		return nil, err
	}
	separators := "\t,;|"
	if literal.mostRows(func(r record) bool { return len(r.cells) > 1 }) {
		separators = "\t"
	}
	bare := func(cell string) bool { return !blank(cell) && (cell[0] != '"' || cell[len(cell)-1] != '"') }
	var tables []*table
	if !textfile.IsCSV(path) && (len(literal.sample) < 2 || literal.rowsWith(func(r record) bool { return slices.ContainsFunc(r.cells, bare) }) > 0) {
		tables = append(tables, literal)
	}
	for _, separator := range separators {
		t := &table{dialect: dialect{separator, true}, path: path}
		t.sample, _ = t.dialect.sample(path) // broken quoting is reported if this dialect is chosen and read
		tables = append(tables, t)
	}
	return tables, nil
}

// refuseUnknownHeader keeps a first row like "col_a, col_b", "0, 1" or "English, हिन्दी वाक्य" from passing as a row of
// an Indic corpus.
func (t *table) refuseUnknownHeader() error {
	first := t.sample[0]
	cells := first.cells[:first.filled()]
	names, numbered, namesSide := 0, true, false
	for i, cell := range cells {
		if len(strings.Fields(cell)) <= 2 && indic.MainScript(cell) == indic.Latin && !indic.HasIndic(cell) {
			names++
		}
		numbered = numbered && cell == strconv.Itoa(i)
		namesSide = namesSide || slices.Contains([]string{english, sourceRole, targetRole}, roleOf(cell, nil))
	}
	if len(cells) == len(t.roles) && (names == len(cells) || numbered || namesSide && len(cells) == 2) &&
		!strings.EqualFold(cells[0], cells[1]) && t.mostRows(hasIndic) {
		return fmt.Errorf("%s, line %d looks like a header, but not one that names languages; %w", t.path, first.line, errUnnamedColumns)
	}
	return nil
}

func hasPair(r record) bool { return r.filled() == 2 }

func hasIndic(r record) bool { return slices.ContainsFunc(r.cells, indic.HasIndic) }

func changesScript(r record) bool {
	return hasPair(r) && indic.HasIndic(r.cells[0]) != indic.HasIndic(r.cells[1])
}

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
		roles, ok := headerRoles(r, expected)
		// A sentence that lists languages is no header: the rows below it do not have its columns.
		fits := t.rowsWith(func(r record) bool { return len(r.cells) >= leastCells(roles) && r.filled() <= len(roles) })
		if ok && 2*fits > len(t.sample)-i && (t.quoted || !strings.HasPrefix(r.cells[0], `"`)) {
			t.takeHeader(i, roles)
			t.dropFalseLanguages(expected)
			return true
		}
	}
	return false
}

// leastCells is as far as the second column that is read. Rows often stop short of the later ones.
func leastCells(roles []string) int {
	named := 0
	for i, role := range roles {
		if role != "" {
			if named++; named == 2 {
				return i + 1
			}
		}
	}
	return len(roles)
}

func (t *table) takeHeader(row int, roles []string) {
	t.roles, t.header, t.firstLine, t.sample = roles, t.sample[row].cells, t.sample[row].line+1, t.sample[row+1:]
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
		case len(found) == 0 && t.header != nil:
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
