package corpus

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"anuvad/experiments/textfile"
)

// MaxColumns is as many as a spreadsheet has.
const MaxColumns = 16384

// A dialect says how a table's lines split into cells.
type dialect struct {
	separator rune
	quoted    bool // as in CSV; otherwise the separator is a tab, and the file shows what its quotes mean
}

// A record is a row of a table that is not empty.
type record struct {
	line  int
	cells []string
}

func blank(cell string) bool { return strings.TrimSpace(cell) == "" }

// filled is the number of cells up to the last that is not blank.
func (r record) filled() int {
	n := len(r.cells)
	for n > 0 && blank(r.cells[n-1]) {
		n--
	}
	return n
}

// refusePipe is needed because data is read more than once, and a pipe would lose its first rows unnoticed.
func refusePipe(path string) error {
	if info, err := os.Stat(path); err == nil && info.Mode()&(os.ModeNamedPipe|os.ModeCharDevice) != 0 {
		return fmt.Errorf("%s is a pipe or a device, and data is read more than once: save it as a file", path)
	}
	return nil
}

// eachRecord calls visit with the records that start at or after a line.
func (d dialect) eachRecord(path string, firstLine int, visit func(record) error) error {
	if err := refusePipe(path); err != nil {
		return err
	}
	lines, err := textfile.Open(path)
	if err != nil {
		return err
	}
	defer lines.Close()
	for lines.Line() < firstLine-1 && lines.Scan() {
		continue
	}
	next := d.splitter(path, lines)
	for {
		r, err := next()
		switch {
		case lines.Err() != nil:
			return lines.Err()
		case errors.Is(err, io.EOF):
			return nil
		case len(r.cells) > MaxColumns:
			return fmt.Errorf("%s, line %d has over %d columns: put each row on a line of its own", path, r.line, MaxColumns)
		case err == nil && r.filled() > 0:
			err = visit(r)
		}
		if err != nil {
			return err
		}
	}
}

func (d dialect) splitter(path string, lines *textfile.Scanner) func() (record, error) {
	if !d.quoted {
		return func() (record, error) {
			if !lines.Scan() {
				return record{}, io.EOF
			}
			first := lines.Line()
			return record{first, lines.Cells()}, nil
		}
	}
	skipped, feed := lines.Line(), &lineFeed{lines: lines}
	parser := csv.NewReader(feed)
	parser.Comma, parser.FieldsPerRecord, parser.TrimLeadingSpace = d.separator, -1, d.separator != '\t'
	return func() (record, error) {
		feed.rowLine, feed.rowBytes = 0, 0
		cells, err := parser.Read()
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return record{}, fmt.Errorf("%s, line %d: %w; put the cell in quotes and double the quotes inside it", path, skipped+bad.StartLine, bad.Err)
		} else if errors.Is(err, errLongRow) {
			return record{}, fmt.Errorf("%s, line %d: %w", path, feed.rowLine, err)
		} else if err != nil {
			return record{}, err
		}
		for i, cell := range cells {
			cells[i] = strings.ReplaceAll(cell, "\n", " ") // a sentence is one line wherever it is written next
		}
		line, _ := parser.FieldPos(0)
		return record{skipped + line, cells}, nil
	}
}

// lineFeed hands decoded lines to the CSV parser.
type lineFeed struct {
	lines   *textfile.Scanner
	pending string
	// The row that is being parsed, which an open quote would extend over the whole file.
	rowLine, rowBytes int
}

var errLongRow = fmt.Errorf("the row is longer than the limit of %d MiB; close the quote that opens in it", textfile.MaxLine>>20)

func (f *lineFeed) Read(buffer []byte) (int, error) {
	if f.pending == "" {
		if !f.lines.Scan() {
			return 0, io.EOF
		}
		f.pending = f.lines.Text() + "\n"
		if f.rowBytes > 0 || f.pending != "\n" {
			f.rowLine, f.rowBytes = cmp.Or(f.rowLine, f.lines.Line()), f.rowBytes+len(f.pending)
		}
		if f.rowBytes > textfile.MaxLine {
			return 0, errLongRow
		}
	}
	n := copy(buffer, f.pending)
	f.pending = f.pending[n:]
	return n, nil
}

var errEnough = errors.New("enough records")

// sample returns a table's first records, and whatever stopped it short of them.
func (d dialect) sample(path string) ([]record, error) {
	const mostRecords, mostBytes = 200, 16 << 20
	var records []record
	bytes := 0
	err := d.eachRecord(path, 1, func(r record) error {
		for _, cell := range r.cells {
			bytes += len(cell)
		}
		if records = append(records, r); len(records) == mostRecords || bytes > mostBytes {
			return errEnough
		}
		return nil
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return records, err
}
