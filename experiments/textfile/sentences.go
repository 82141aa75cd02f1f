package textfile

import (
	"encoding/csv"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"anuvad/experiments/indic"
)

// IsCSV reports whether a file's name says that it is CSV.
func IsCSV(path string) bool { return strings.EqualFold(filepath.Ext(PlainName(path)), ".csv") }

// IsTable reports whether a file's name says that it is CSV or TSV.
func IsTable(path string) bool {
	return IsCSV(path) || strings.EqualFold(filepath.Ext(PlainName(path)), ".tsv")
}

// sentences reads a line-aligned file. In one that is named as CSV, each row's only cell stands for a line.
type sentences struct {
	*Scanner
	isCSV bool
	count int
}

func (s *sentences) next() bool {
	first := s.line == 0
	if !s.Scan() || s.isCSV && !s.takeCell() {
		return false
	}
	if first && s.isCSV && namesColumn(s.text) {
		return s.next()
	}
	s.count++
	return true
}

// takeCell replaces the current line with the cell that starts in it.
func (s *sentences) takeCell() bool {
	start, row, quotes := s.line, []byte(s.text), strings.Count(s.text, `"`)
	for quotes%2 == 1 && len(row) < MaxLine && s.Scan() {
		row, quotes = append(append(row, ' '), s.text...), quotes+strings.Count(s.text, `"`)
	}
	if s.err != nil || len(row) == 0 {
		return s.err == nil
	}
	cells, err := csv.NewReader(strings.NewReader(string(row))).Read()
	if err != nil || strings.Join(cells[1:], "") != "" {
		s.err = fmt.Errorf("%s, line %d is not one cell of CSV: export only the column of sentences or, if the file is plain lines, name it .txt", s.name, start)
		return false
	}
	s.text = cells[0]
	return true
}

var columnName = regexp.MustCompile(`(?i)^(source|src|target|tgt|reference|ref|output|translation|hypothesis|hyp|prediction|text|sentence)s?$`)

func namesColumn(cell string) bool {
	cell = strings.TrimSpace(cell)
	_, isLanguage := indic.Code(cell)
	return isLanguage || columnName.MatchString(cell)
}
