package table

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"anuvad/experiments/outfile"
	"anuvad/experiments/table"
	"anuvad/tui/screen"
)

var extensions = map[string]string{"text": "txt", "markdown": "md", "csv": "csv", "latex": "tex"}

// chooseFormat hands over the table as it stands now, whatever happens while the user chooses.
func (m *Model) chooseFormat(question string, done func(format, text string)) {
	if m.table.Unscored > 0 {
		m.host.Say("The table is still being scored.")
		return
	}
	sheet := m.sheet
	pick(m.host, question, table.Formats(), "markdown", asWritten, func(format string) { done(format, sheet.Export(format, 0)) })
}

func (m *Model) copy() { m.chooseFormat("Copy as", func(_, text string) { m.host.Copy(text) }) }

func (m *Model) export() {
	name := fmt.Sprintf("%s-%s-%s", filepath.Base(m.request.Names[0]), m.table.Split, m.table.Metric)
	m.chooseFormat("Export as", func(format, text string) {
		m.host.AskPath("Save to", name+"."+extensions[format], func(path string) { m.save(path, text, false) })
	})
}

// save asks before it replaces a file.
func (m *Model) save(path, text string, replace bool) {
	screen.Load(m.host, func() (string, error) {
		if err := outfile.WriteText(path, replace, text); err != nil {
			return "", err
		}
		return filepath.Abs(path)
	}, func(saved string, err error) {
		switch {
		case errors.Is(err, fs.ErrExist):
			m.host.Confirm(path+" exists. Replace it?", func() { m.save(path, text, true) })
		case err != nil:
			m.host.Fail(err)
		default:
			m.host.Say("Saved %s", saved)
		}
	})
}
