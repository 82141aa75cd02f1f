package analysis

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"anuvad/experiments/outfile"
	"anuvad/experiments/printable"
)

// Export writes the marks to a new file, as CSV or JSON by its ending. It replaces a file only if told to; otherwise
// one that exists is refused with fs.ErrExist.
func (m Marks) Export(path string, replace bool) error {
	var content bytes.Buffer
	var err error
	switch strings.ToLower(filepath.Ext(path)) {
	case ".csv":
		content.WriteString("\ufeff") // without which Excel reads UTF-8 as Latin letters
		err = m.WriteCSV(&content)
	case ".json":
		encoder := json.NewEncoder(&content)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(m.All)
	default:
		err = fmt.Errorf("%s: marks are exported to a file that ends in .csv or .json", path)
	}
	if err != nil {
		return err
	}
	return outfile.WriteText(path, replace, content.String())
}

// WriteCSV writes a header and a row for each mark. No cell starts a formula.
func (m Marks) WriteCSV(w io.Writer) error {
	rows := [][]string{{"system", "split", "direction", "line", "category", "note", "source", "reference", "output", "by", "time", "outdated"}}
	for _, mark := range m.All {
		row := []string{
			mark.System, mark.Split, mark.Direction, strconv.Itoa(mark.Line), mark.Category, mark.Note,
			mark.Source, mark.Reference, mark.Output, mark.By, mark.Time.Format(time.RFC3339), strconv.FormatBool(mark.Outdated),
		}
		for k, cell := range row {
			row[k] = printable.SpreadsheetCell(cell)
		}
		rows = append(rows, row)
	}
	return csv.NewWriter(w).WriteAll(rows)
}
