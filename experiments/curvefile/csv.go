package curvefile

import (
	"encoding/csv"
	"io"
	"strconv"

	"anuvad/experiments/printable"
)

// WriteCSV writes a header, and a row for each step that a run logged. What was not measured there is left empty.
func WriteCSV(w io.Writer, curves []Curve) error {
	out, measures := csv.NewWriter(w), measuresOf(curves...)
	row := []string{"run", "step", "epoch", "elapsed", "best"}
	for _, m := range measures {
		row = append(row, printable.SpreadsheetCell(m.column))
	}
	if err := out.Write(row); err != nil {
		return err
	}
	number := func(value float64) string { return strconv.FormatFloat(value, 'g', -1, 64) }
	for _, c := range curves {
		name := printable.SpreadsheetCell(c.Name)
		for at := range c.moments {
			row = append(row[:0], name, strconv.Itoa(at.Step), number(at.Epoch), number(at.Elapsed), strconv.FormatBool(at.best))
			for _, m := range measures {
				if value, measured := m.of(at); measured {
					row = append(row, number(value))
				} else {
					row = append(row, "")
				}
			}
			if err := out.Write(row); err != nil {
				return err
			}
		}
	}
	out.Flush()
	return out.Error()
}
