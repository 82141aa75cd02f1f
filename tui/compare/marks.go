package compare

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"anuvad/experiments/analysis"
	"anuvad/tui/screen"
)

// markKeys act on the sentence under the cursor.
func (m *Model) markKeys() []screen.Key {
	return []screen.Key{
		screen.Hint("mark", m.mark, "m"),
		screen.Bind("remove a mark", m.unmark, "M"),
		screen.Bind("export the marks", m.export, "e"),
		screen.Bind("copy the sentence", m.copySentence, "y"),
	}
}

// mark asks whose error it is, of what kind, and for a note.
func (m *Model) mark() {
	i, ok := m.sentences.current()
	if !ok {
		return
	}
	comparison := m.comparison
	describe := func(system int) {
		m.host.Pick("Kind of error", analysis.Categories, 0, func(category int) {
			m.host.Ask("Note (may be empty)", m.unsavedNote, func(note string) {
				m.unsavedNote = note
				m.save(func() error { return comparison.AddMark(system, i, analysis.Categories[category], note) }, func() {
					m.unsavedNote = ""
					m.host.Say("Marked line %d of %s.", i+1, comparison.Systems[system].Name)
				})
			})
		})
	}
	if len(comparison.Systems) == 1 {
		describe(0)
		return
	}
	m.host.Pick("Mark the output of", m.comparison.Labels(), m.sentences.selection.Sentence(i).Worst(), describe)
}

func (m *Model) unmark() {
	i, ok := m.sentences.current()
	comparison, marks := m.comparison, m.sentences.query.Marks.On(i)
	if !ok || len(marks) == 0 {
		m.host.Say("This sentence has no marks.")
		return
	}
	var choices []string
	for _, mark := range marks {
		choices = append(choices, fmt.Sprintf("%s (%s %s)", mark.Label(), mark.By, mark.Time.Local().Format("2 Jan 15:04")))
	}
	m.host.Pick("Remove", choices, len(marks)-1, func(choice int) {
		m.save(func() error { return comparison.RemoveMark(marks[choice]) }, func() { m.host.Say("Removed the mark.") })
	})
}

// save starts a write at once, and Close waits for it, so that quitting on the next key loses nothing.
func (m *Model) save(write func() error, saved func()) {
	outcome := make(chan error, 1)
	m.saving.Go(func() { outcome <- write() })
	m.host.Go(func() func() {
		if err := <-outcome; err != nil {
			return func() { m.host.Fail(err) }
		}
		return func() {
			saved()
			m.followMarks()
		}
	})
}

// followMarks takes in the marks that this viewer or another has made.
func (m *Model) followMarks() {
	comparison, known := m.comparison, m.sentences.query.Marks
	if comparison == nil || m.readingMarks {
		return
	}
	m.readingMarks = true
	screen.Load(m.host, func() (*analysis.Marks, error) {
		if !comparison.MarksChanged(known) {
			return nil, nil
		}
		marks, err := comparison.ReadMarks()
		return &marks, err
	}, func(marks *analysis.Marks, err error) {
		m.readingMarks = false
		m.host.Fail(err)
		if err != nil || marks == nil || comparison != m.comparison {
			return
		}
		m.sentences.query.Marks = *marks
		if slices.ContainsFunc(m.sentences.query.Filters, func(filter string) bool { return analysis.FilterName(filter) == "marked" }) {
			m.reselect(func(*analysis.Query) {}, true)
		}
	})
}

func (m *Model) export() {
	comparison := m.comparison
	if len(m.sentences.query.Marks.All) == 0 {
		m.host.Say("There are no marks to export: m makes one.")
		return
	}
	var write func(path string, replace bool)
	write = func(path string, replace bool) {
		screen.Load(m.host, func() (int, error) {
			marks, err := comparison.ReadMarks()
			if err != nil {
				return 0, err
			}
			return len(marks.All), marks.Export(path, replace)
		}, func(count int, err error) {
			switch {
			case errors.Is(err, fs.ErrExist) && !replace:
				m.host.Confirm("Replace "+path+"?", func() { write(path, true) })
			case err != nil:
				m.host.Fail(err)
			default:
				whole, _ := filepath.Abs(path) // it has just been written to
				m.host.Say("Marks exported: %d, to %s", count, whole)
			}
		})
	}
	m.host.AskPath("Export to (.csv or .json)", "marks.csv", func(path string) { write(path, false) })
}
