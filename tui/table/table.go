// Package table is the Table screen: an experiment's scores by direction and system, filling in as
// its runs end, with a way into each cell's sentences.
package table

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"anuvad/experiments/table"
	"anuvad/tui/screen"
)

const (
	// scoringSlice is how long scoring goes on before the screen shows what there is so far.
	scoringSlice = 300 * time.Millisecond
	// The table is built again after this many ticks if runs have changed, and after idleTicks in any
	// case, since `evaluate` adds a split without changing a status.
	busyTicks = 2
	idleTicks = 10
)

// Model is the Table screen.
type Model struct {
	host   *screen.Host
	scores *table.Scores

	request table.Request
	view    table.View
	paper   bool

	table *table.Table // nil until the first is built
	sheet table.Sheet
	short bool // the sheet is of the best only
	err   error

	edition  int // counts changes to the request, so that an answer to an old one is dropped
	building bool
	ticks    int      // since the last build
	changed  bool     // runs have, since then
	pointed  []string // Host.Current when it was last looked at

	row, column int
	top, left   int // the first row and place in sight
	page        int
	mark        mark
}

// mark is a cell that waits for another to be compared with.
type mark struct{ direction, system string }

// New makes the screen.
func New(host *screen.Host) *Model {
	return &Model{host: host, scores: new(table.Scores), view: table.Score}
}

// Update follows the runs.
func (m *Model) Update(event screen.Event) {
	switch event := event.(type) {
	case screen.OpenTable:
		m.pointed = m.host.Current
		m.show([]string{event.Experiment})
	case screen.Shown:
		m.follow()
		m.build()
	case screen.RunsChanged:
		if m.changed = true; m.request.Names == nil {
			m.follow()
		}
	case screen.Tick:
		if m.ticks++; m.ticks >= idleTicks || m.changed && m.ticks >= busyTicks {
			m.build()
		}
	}
}

// follow turns to the runs that the user has pointed at elsewhere, or at first to the newest.
func (m *Model) follow() {
	if m.request.Names != nil && slices.Equal(m.pointed, m.host.Current) {
		return
	}
	m.pointed = m.host.Current
	var dirs []string
	for _, entry := range m.host.Runs {
		if dir := topDir(entry); slices.Contains(m.pointed, entry.Dir) && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	if dirs == nil && m.request.Names == nil && len(m.host.Runs) > 0 {
		dirs = []string{topDir(m.host.Runs[0])}
	}
	if slices.ContainsFunc(dirs, func(dir string) bool { return !slices.Contains(m.request.Names, dir) }) {
		m.show(dirs)
	}
}

// topDir is the folder of the run's experiment, or its own if it has none.
func topDir(entry screen.Run) string {
	if entry.Experiment != "" {
		return filepath.Dir(entry.Dir)
	}
	return entry.Dir
}

// show turns to other experiments. The split and the baselines were chosen for the old ones.
func (m *Model) show(dirs []string) {
	if slices.Equal(dirs, m.request.Names) {
		return
	}
	m.table, m.err, m.mark, m.row, m.column = nil, nil, mark{}, 0, 0
	m.request = table.Request{RunsDir: m.host.RunsDir, Names: dirs, Scorer: m.request.Scorer}
	m.rebuild()
}

// rebuild follows a change to the request.
func (m *Model) rebuild() {
	m.edition++
	m.build()
}

// build has one table under way at a time, and goes on until it is up to date and fully scored.
func (m *Model) build() {
	if m.building || m.request.Names == nil {
		return
	}
	m.building, m.ticks, m.changed = true, 0, false
	scores, request, edition := m.scores, m.request, m.edition
	screen.Load(m.host, func() (*table.Table, error) { return scores.Build(request, scoringSlice) }, func(built *table.Table, err error) {
		m.building = false
		if edition != m.edition {
			m.build()
			return
		}
		if err != nil && (request.Split != "" || request.Baselines != nil) { // they may have been deleted
			m.host.Fail(err)
			m.request.Split, m.request.Baselines = "", nil
			m.rebuild()
			return
		}
		if request.BestOnly != m.short {
			m.column = 0 // the columns are others now
		}
		m.table, m.err, m.short = built, err, request.BestOnly
		m.makeSheet()
		if built != nil && built.Unscored > 0 {
			m.build()
		}
	})
}

// makeSheet keeps the cursor on a cell of the new sheet.
func (m *Model) makeSheet() {
	if m.table == nil {
		return
	}
	m.sheet = m.table.Sheet(m.view, m.paper)
	m.moveTo(m.row)
}

// ready reports whether there is a cell for the cursor to be on.
func (m *Model) ready() bool { return m.table != nil && len(m.sheet.Rows) > 0 }

// moveTo puts the cursor in a row, at the entry nearest to its column.
func (m *Model) moveTo(row int) {
	if !m.ready() {
		return
	}
	m.row = max(min(row, len(m.sheet.Rows)-1), 0)
	distance := func(column int) int { return max(column-m.column, m.column-column) }
	m.column = slices.MinFunc(m.filledColumns(), func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })
}

// step moves the cursor along its row, passing over empty places.
func (m *Model) step(by int) {
	filled := m.filledColumns()
	m.column = filled[max(min(slices.Index(filled, m.column)+by, len(filled)-1), 0)]
}

func (m *Model) filledColumns() (columns []int) {
	for i, entry := range m.sheet.Rows[m.row].Entries {
		if entry.Text != "" {
			columns = append(columns, i)
		}
	}
	return columns
}

// cell is under the cursor. It is nil in the short view while a row has no best.
func (m *Model) cell() *table.Cell { return m.sheet.Rows[m.row].Entries[m.column].Cell }
