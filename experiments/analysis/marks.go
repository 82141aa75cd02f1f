package analysis

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

// Categories are the kinds of error that are offered. A mark may have any other.
var Categories = []string{
	"mistranslation", "omission", "addition", "untranslated", "grammar", "word order", "spelling", "repetition", "bad reference", "other",
}

// Mark is an error that a reader found in one output. It holds the texts that were read, so it keeps its meaning after
// the run has trained on and written others.
type Mark struct {
	ID        string    `json:"id"`
	System    string    `json:"system"`
	Split     string    `json:"split,omitempty"`
	Direction string    `json:"direction,omitempty"`
	Control   string    `json:"control,omitempty"`
	Line      int       `json:"line"`
	Category  string    `json:"category"`
	Note      string    `json:"note"`
	Source    string    `json:"source"`
	Reference string    `json:"reference"`
	Output    string    `json:"output"`
	By        string    `json:"by"`
	Time      time.Time `json:"time"`
	// Outdated is set on reading, if the system's output on that line is no longer the one that was marked.
	Outdated bool `json:"outdated,omitempty"`

	system int
}

// Label is the mark in one line, as in "B omission: no verb".
func (m Mark) Label() string { return Letter(m.system) + " " + joinFilled(": ", m.Category, m.Note) }

// Marks are the marks on a comparison's systems, as they stood when read. The zero value has none.
type Marks struct {
	All []Mark // by line

	bySentence map[int][]Mark
	version    string
}

// On lists the marks on the present outputs of sentence i, counted from 0.
func (m Marks) On(i int) []Mark { return m.bySentence[i] }

// ReadMarks reads every viewer's marks.
func (c *Comparison) ReadMarks() (Marks, error) {
	marks := Marks{All: []Mark{}, bySentence: map[int][]Mark{}, version: c.marksVersion()}
	for s, system := range c.Systems {
		if c.firstLike(system) != s {
			continue // the same system, named twice
		}
		saved, err := readMarkFile(system.marksPath)
		if err != nil {
			return Marks{}, err
		}
		for _, mark := range saved {
			if system.isRun && (mark.Split != c.Split || mark.Direction != c.Direction || mark.Control != system.Control) {
				continue
			}
			i := mark.Line - 1
			mark.System, mark.system = system.Name, s
			mark.Outdated = i < 0 || i >= c.Len() || system.output.line(i) != mark.Output
			if marks.All = append(marks.All, mark); !mark.Outdated {
				marks.bySentence[i] = append(marks.bySentence[i], mark)
			}
		}
	}
	slices.SortStableFunc(marks.All, func(a, b Mark) int { return a.Line - b.Line })
	return marks, nil
}

func (c *Comparison) firstLike(system System) int {
	return slices.IndexFunc(c.Systems, func(s System) bool { return s.marksPath == system.marksPath && s.Control == system.Control })
}

// MarksChanged reports whether any viewer has added or removed a mark since these were read. It reads no file.
func (c *Comparison) MarksChanged(since Marks) bool { return c.marksVersion() != since.version }

func (c *Comparison) marksVersion() (version string) {
	for _, system := range c.Systems {
		if info, err := os.Stat(system.marksPath); err == nil {
			version += fmt.Sprintln(system.marksPath, info.Size())
		}
	}
	return version
}

// AddMark marks a system's output of sentence i, counted from 0, and returns once the mark is on disk.
func (c *Comparison) AddMark(system, i int, category, note string) error {
	if category = strings.TrimSpace(category); category == "" {
		return errors.New("a mark needs a category")
	}
	mark := Mark{
		ID: rand.Text(), System: c.Systems[system].Name, Split: c.Split, Direction: c.Direction, Control: c.Systems[system].Control, Line: i + 1,
		Category: category, Note: strings.TrimSpace(note), Output: c.Systems[system].output.line(i),
		By: cmp.Or(os.Getenv("USER"), os.Getenv("LOGNAME")), Time: time.Now().UTC().Truncate(time.Second),
	}
	if c.source != nil {
		mark.Source = c.source.line(i)
	}
	if c.Scored() {
		mark.Reference = c.target().line(i)
	}
	return appendMarkEntry(c.Systems[system].marksPath, markEntry{Add: &mark})
}

// RemoveMark withdraws a mark that ReadMarks gave.
func (c *Comparison) RemoveMark(mark Mark) error {
	return appendMarkEntry(c.Systems[mark.system].marksPath, markEntry{Remove: mark.ID})
}
