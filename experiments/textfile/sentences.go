package textfile

import (
	"encoding/csv"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"anuvad/experiments/indic"
)

// IsCSV reports whether a file's name says that it is CSV.
func IsCSV(path string) bool { return strings.EqualFold(filepath.Ext(PlainName(path)), ".csv") }

// IsTable reports whether a file's name says that it is CSV or TSV.
func IsTable(path string) bool {
	return IsCSV(path) || strings.EqualFold(filepath.Ext(PlainName(path)), ".tsv")
}

// sentences reads a line-aligned file. In one that is named as a table, each row's only cell stands for a line.
type sentences struct {
	*Scanner
	isCSV, isTable bool
	count          int
	filled, parted int // rows that have text, and those of them that may be several cells
}

func (s *sentences) next() bool {
	first := s.line == 0
	if !s.Scan() {
		if s.err == nil && s.filled > 1 && s.parted == s.filled {
			s.refuseRow(s.line)
		}
		return false
	}
	if s.isTable && !s.takeCell() {
		return false
	}
	if first && s.isTable && NamesColumn(s.text) {
		return s.next()
	}
	s.count++
	return true
}

// takeCell replaces the current line with the cell that starts in it.
func (s *sentences) takeCell() bool {
	start, cells, err := s.line, []string{""}, error(nil)
	if !s.isCSV {
		cells = s.Cells()
	} else if s.text != "" {
		cells, err = csv.NewReader(strings.NewReader(oneLine(s.wholeRow()))).Read()
	}
	if s.err != nil {
		return false
	}
	if err != nil || strings.Join(cells[1:], "") != "" {
		s.refuseRow(start)
		return false
	}
	if s.text = cells[0]; s.text != "" {
		s.filled++
	}
	if strings.ContainsAny(s.text, ";\t") {
		s.parted++
	}
	return true
}

func (s *sentences) refuseRow(line int) {
	s.err = fmt.Errorf("%s, line %d is not one cell of a table: export only the column of sentences or, if the file is plain lines, name it .txt", s.name, line)
}

var columnWord = regexp.MustCompile(`(?i)^(source|src|input|target|tgt|reference|ref|output|translation|hypothesis|hyp|prediction|text|sentence|caption)s?\d*$`)

// NamesColumn reports whether a cell is a heading of sentences, such as "Hindi", "English Text" or "ref2".
func NamesColumn(cell string) bool {
	words := strings.FieldsFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("_()", r) })
	languages := 0
	for _, word := range words {
		if _, isLanguage := indic.Code(word); isLanguage {
			languages++
		} else if !columnWord.MatchString(word) {
			return false
		}
	}
	return len(words) > 0 && languages < 2
}
