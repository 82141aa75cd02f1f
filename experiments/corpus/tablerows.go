package corpus

import (
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"
)

func (r *reader) readTable() error {
	t, err := inspectTable(r.Files[0], r.Languages)
	if err != nil {
		return err
	}
	columns, err := t.columnsFor(r.Languages)
	if err != nil {
		return err
	}
	var boxColumns [len(boxRoles)]int
	for i, role := range boxRoles {
		boxColumns[i] = slices.Index(t.roles, role)
	}
	imageColumn, hasBox := slices.Index(t.roles, imageRole), !slices.Contains(boxColumns[:], -1)
	needed := max(slices.Max(columns), slices.Max(boxColumns[:]), imageColumn) + 1
	texts, splitColumn := make([]string, len(columns)), slices.Index(t.roles, splitRole)
	tagsColumn := slices.Index(t.roles, tagsRole)
	if languages, _ := t.languages(r.Languages); len(languages) > 2 {
		r.hasGaps = true
	}

	return t.eachRecord(t.path, t.firstLine, func(rec record) error {
		if slices.Equal(rec.cells, t.header) { // as where files were joined
			return nil
		}
		for r.hasGaps && len(rec.cells) < needed && rec.filled() > 1 {
			rec.cells = append(rec.cells, "")
		}
		if len(rec.cells) < needed || rec.filled() > len(t.roles) {
			return r.notARow(rec, BadColumns, fmt.Sprintf("expected %d columns, found %d", len(t.roles), rec.filled()))
		}
		if r.Split == Train && splitColumn >= 0 && splitColumn < len(rec.cells) {
			if split, named := splitNamed(rec.cells[splitColumn]); named && split != Train {
				return fmt.Errorf("%s, line %d is marked as %s, and the file is training data: give each split a file of its own, named for it", t.path, rec.line, split)
			}
		}
		for i, column := range columns {
			texts[i] = rec.cells[column]
		}
		switch {
		case !slices.ContainsFunc(texts, func(text string) bool { return !blank(text) }):
			return r.notARow(rec, BlankText, "the row has no text")
		case t.header == nil && r.kept == 0 && rec.filled() < len(t.roles):
			return r.notARow(rec, BlankText, "the first row has no translation")
		}
		row := newRow(rec.line, texts)
		if imageColumn >= 0 {
			row.Image = imageID(rec.cells[imageColumn])
		}
		if tagsColumn >= 0 && tagsColumn < len(rec.cells) {
			row.Tags = tagsInCell(rec.cells[tagsColumn])
		}
		if r.MadeInRun() { // its rows go by the lines that they were made from
			row.Line, _ = wholeNumber(rec.cells[0])
		}
		if hasBox {
			var fault string
			if row.Box, fault = readBox(rec, boxColumns); fault != "" {
				r.report(Problem{File: t.path, Line: rec.line, Fault: BadBox, Detail: fault})
			}
		}
		return r.accept(row)
	})
}

// imageID also takes 12.0, which is how a data frame writes a column of integers that has a gap.
func imageID(cell string) string { return strings.TrimSuffix(strings.TrimSpace(cell), ".0") }

// notARow handles a line that may be a broken row or no data at all, such as a title or a total.
func (r *reader) notARow(rec record, fault Fault, detail string) error {
	p := Problem{File: r.Files[0], Line: rec.line, Fault: fault, Detail: detail}
	if r.Split != Train {
		return fmt.Errorf("%s; mend the row, or delete it if it is not data: leaving out a %s row would change the scores", p, r.Split)
	}
	r.skip(p)
	return nil
}

// readBox returns the box, and says what is wrong with it. One that starts outside the photo is kept, to be clamped.
func readBox(rec record, columns [len(boxRoles)]int) (box image.Rectangle, fault string) {
	var values [len(boxRoles)]int
	for i, column := range columns {
		name, cell := strings.Trim(boxRoles[i], "()"), rec.cells[column]
		value, ok := wholeNumber(cell)
		switch isSize := i >= 2; {
		case blank(cell):
			return image.Rectangle{}, "the box has no " + name
		case !ok:
			return image.Rectangle{}, fmt.Sprintf("the box's %s is not a whole number: %.40q", name, cell)
		case value < 0 || value == 0 && isSize:
			if fault = fmt.Sprintf("the box's %s is %d", name, value); isSize {
				return image.Rectangle{}, fault
			}
		}
		values[i] = value
	}
	return image.Rect(values[0], values[1], values[0]+values[2], values[1]+values[3]), fault
}

// wholeNumber also takes 12.0, which is how a data frame writes a column of integers that has a gap.
func wholeNumber(cell string) (int, bool) {
	whole, fraction, _ := strings.Cut(strings.TrimSpace(cell), ".")
	n, err := strconv.ParseInt(whole, 10, 32)
	return int(n), err == nil && (fraction == "" || fraction == "0" || fraction == "00")
}
