// Package runs is the Runs screen: every run at a glance, and the place to start, clone, stop, resume and delete them.
package runs

import (
	"slices"

	"anuvad/tui/screen"
)

// Model is the Runs screen.
type Model struct {
	host *screen.Host
	jobs jobs

	list   screen.List
	rows   []row
	query  string
	order  int
	folded map[string]bool // by experiment folder, where the user has chosen
	marked []string        // run folders, in the order of marking
	wanted string          // a folder for the cursor to go to once it is listed

	// At most one of these covers the list.
	form *form
	page page
}

// page is something to read that takes the whole screen until esc.
type page interface {
	keys() []screen.Key
	draw(c *screen.Canvas)
}

// New makes the screen.
func New(host *screen.Host) *Model {
	m := &Model{host: host, jobs: detached{}, folded: map[string]bool{}}
	m.list.OnMove, m.list.OnOpen = m.point, m.openCurves
	return m
}

// Update follows the list of runs, and the log if that is open.
func (m *Model) Update(event screen.Event) {
	switch event.(type) {
	case screen.Shown, screen.RunsChanged:
		m.rebuild()
	case screen.Tick:
		if log, ok := m.page.(*logPage); ok {
			log.load()
		}
	}
}

// Focus is the form's field, while one is being typed in.
func (m *Model) Focus() *screen.Input {
	if m.form == nil {
		return nil
	}
	return m.form.input()
}

// Keys is the key table of whatever is in front.
func (m *Model) Keys() []screen.Key {
	switch {
	case m.form != nil:
		return m.form.keys()
	case m.page != nil:
		return append([]screen.Key{screen.Hint("back", func() { m.page = nil }, "esc")}, m.page.keys()...)
	}
	keys := []screen.Key{screen.Hint("new", m.newRun, "n")}
	if m.query != "" || len(m.marked) > 0 {
		keys = append(keys, screen.Hint("clear", m.clear, "esc"))
	}
	search := screen.Hint("filter", func() { m.host.Search(m.query, m.filter) }, "/")
	if len(m.rows) == 0 {
		return append(keys, search)
	}
	state := m.at().summary.State
	stop, resume := screen.Bind("stop", m.stop, "s"), screen.Bind("resume", func() { m.resume(m.at(), nil) }, "r")
	stop.Hint, resume.Hint = state.Active(), resumable(state)
	return slices.Concat([]screen.Key{
		screen.Hint("curves", m.openCurves, "enter"),
		screen.Hint("table", m.openTable, "t"),
		m.tryKey(),
		stop, resume,
	}, keys, []screen.Key{
		screen.Hint("mark", m.toggleMark, "space"),
		screen.Hint("compare", m.openCompare, "c"),
		search,
		screen.Hint("recipe, or diff of two", m.showRecipes, "d"),
		screen.Hint("log", m.showLog, "L"),
		screen.Bind("sort", m.pickOrder, "o"),
		screen.Bind("clone with changes", m.clone, "C"),
		screen.Bind("resume with changes", m.resumeChanged, "e"),
		screen.Bind("delete", m.delete, "D", "delete"),
		screen.Bind("unfold an experiment", func() { m.fold(false) }, "right", "l"),
		screen.Bind("fold it", func() { m.fold(true) }, "left", "h"),
		screen.Bind("copy the folder's path", func() { m.host.Copy(m.at().Dir) }, "y"),
	}, m.list.Keys())
}

// Draw draws the list, or what covers it.
func (m *Model) Draw(c *screen.Canvas) {
	switch {
	case m.form != nil:
		m.form.draw(c)
	case m.page != nil:
		m.page.draw(c)
	case len(m.rows) > 0:
		m.drawList(c)
	case m.query != "":
		c.Notice("No run matches "+m.query, "Words match names, states, devices, directions and recipes. Press esc to see all.")
	case m.host.RunsLoaded:
		c.Notice("No runs yet",
			"Press n to start one. The scenes recipe needs no data, and takes a minute.",
			"From a shell: anuvad train vg-paper --data DIR --detach",
			"Runs kept outside "+m.host.RunsDir+": anuvad --runs DIR")
	}
}

func (m *Model) at() row { return m.rows[m.list.Cursor] }

// chosen is the marked runs, or else those of the cursor's row.
func (m *Model) chosen() []screen.Run {
	var runs []screen.Run
	for _, dir := range m.marked {
		if i := slices.IndexFunc(m.host.Runs, func(r screen.Run) bool { return r.Dir == dir }); i >= 0 {
			runs = append(runs, m.host.Runs[i])
		}
	}
	if len(runs) == 0 && len(m.rows) > 0 {
		return m.at().Runs
	}
	return runs
}

func (m *Model) chosenDirs() []string {
	var dirs []string
	for _, r := range m.chosen() {
		dirs = append(dirs, r.Dir)
	}
	return dirs
}

// tryKey leads to where the chosen runs can be tried out.
func (m *Model) tryKey() screen.Key {
	if slices.ContainsFunc(m.chosen(), func(r screen.Run) bool { return !r.Status.Captions }) {
		return screen.Hint("translate", func() { m.host.Open(screen.OpenTranslate{Runs: m.chosenDirs()}) }, "i")
	}
	return screen.Hint("caption", func() { m.host.Open(screen.OpenRegions{Runs: m.chosenDirs()}) }, "i")
}

// point tells the other screens what to start from.
func (m *Model) point() { m.host.Current = m.chosenDirs() }

func (m *Model) toggleMark() {
	entries := m.at().Runs
	unmark := slices.Contains(m.marked, entries[0].Dir)
	for _, entry := range entries {
		m.marked = slices.DeleteFunc(m.marked, func(dir string) bool { return dir == entry.Dir })
		if !unmark {
			m.marked = append(m.marked, entry.Dir)
		}
	}
	m.list.Move(1)
	m.point()
}

func (m *Model) filter(query string) {
	m.query = query
	m.rebuild()
}

func (m *Model) clear() {
	if m.query == "" {
		m.marked = nil
	}
	m.filter("")
}

func (m *Model) openCurves() { m.host.Open(screen.OpenCurves{Runs: m.chosenDirs()}) }

func (m *Model) openTable() { m.host.Open(screen.OpenTable{Experiment: m.at().top}) }

func (m *Model) openCompare() {
	if len(m.marked) == 0 && m.at().Experiment {
		m.host.Say("Mark the runs to compare with space, or pick cells in the table with t.")
		return
	}
	m.host.Open(screen.OpenCompare{Systems: m.chosenDirs()})
}
