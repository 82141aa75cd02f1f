package compare

import (
	"errors"
	"slices"

	"anuvad/experiments/analysis"
	"anuvad/tui/screen"
)

// inputKeys change what is compared.
func (m *Model) inputKeys() []screen.Key {
	keys := []screen.Key{screen.Hint("add", m.add, "a")}
	if len(m.request.Systems) > 0 {
		keys = append(keys, screen.Bind("take a system away", m.remove, "-"), screen.Bind("read the files again", m.reload, "r"))
	}
	if c := m.comparison; c != nil {
		if len(c.Directions) > 1 {
			keys = append(keys, screen.Hint("direction", func() {
				m.pick("Direction", c.Directions, c.Direction, func(r *analysis.Request, direction string) { r.Direction = direction })
			}, "d"))
		}
		if len(c.Splits) > 1 {
			keys = append(keys, screen.Hint("split", func() {
				m.pick("Split", c.Splits, c.Split, func(r *analysis.Request, split string) { r.Split = split })
			}, "p"))
		}
	}
	return keys
}

// toggleControls sets a run against its own controls, on the sentences that its tags changed, or else leaves that run alone again.
func (m *Model) toggleControls() {
	c := m.comparison
	show := func(choice int) {
		dir := c.Systems[c.Controlled()[choice]].Path
		systems, query := analysis.WithControls(dir), analysis.Query{Filters: []string{analysis.TagsFilter}}
		if c.Scored() {
			query.Sort = "gain"
		}
		if slices.Equal(systems, m.request.Systems) {
			systems, query = []string{dir}, analysis.Query{}
		}
		m.changeAndSelect(query, func(r *analysis.Request) { r.Systems, r.Names = systems, nil })
	}
	var choices []string
	for _, s := range c.Controlled() {
		choices = append(choices, c.Labels()[s])
	}
	if len(choices) == 1 {
		show(0)
	} else {
		m.host.Pick("Controls of", choices, 0, show)
	}
}

func (m *Model) pick(title string, choices []string, current string, set func(*analysis.Request, string)) {
	m.host.Pick(title, choices, slices.Index(choices, current), func(choice int) {
		m.change(func(r *analysis.Request) { set(r, choices[choice]) })
	})
}

// here is the present pair and query, to open the same systems with again.
func (m *Model) here() start {
	if m.comparison == nil {
		return start{}
	}
	query := m.sentences.query
	return start{analysis.Letter(query.Baseline), analysis.Letter(query.System), analysis.Query{Sort: query.Sort, Search: query.Search, Filters: query.Filters}}
}

func (m *Model) reload() { m.open(m.request, m.here(), nil) }

// change opens an edited request. One that cannot be opened is a message, over the comparison that was there before.
func (m *Model) change(edit func(*analysis.Request)) { m.changeAndSelect(analysis.Query{}, edit) }

func (m *Model) changeAndSelect(query analysis.Query, edit func(*analysis.Request)) {
	before, was := m.request, m.here()
	request := before
	request.Systems, request.Names, request.Training = slices.Clone(before.Systems), slices.Clone(before.Names), slices.Clone(before.Training)
	if m.comparison != nil {
		request.Direction = m.comparison.Direction // a file that is added has no say in it
	}
	edit(&request)
	from := start{query: query}
	if slices.Equal(request.Systems, before.Systems) {
		from.baseline, from.system = was.baseline, was.system
	}
	m.following = false
	m.open(request, from, func(err error) {
		if errors.Is(err, analysis.ErrNoReference) {
			m.addFile(referenceFile)
		} else if len(request.Systems) >= len(before.Systems) {
			m.open(before, was, nil)
			m.host.Fail(err)
		}
	})
}

// A fileKind is a part that a file can play in a comparison.
type fileKind struct {
	name string
	set  func(r *analysis.Request, path string)
}

var (
	referenceFile = fileKind{"Reference file", func(r *analysis.Request, path string) { r.Reference = path }}
	fileKinds     = []fileKind{
		{"Output file", func(r *analysis.Request, path string) { r.Systems = append(r.Systems, path) }},
		referenceFile,
		{"Source file", func(r *analysis.Request, path string) { r.Source = path }},
		{"Training data", func(r *analysis.Request, path string) { r.Training = append(r.Training, path) }},
	}
)

// add offers the kinds of file, then the runs that are not here yet.
func (m *Model) add() {
	var choices, dirs []string
	for _, kind := range fileKinds {
		choices = append(choices, kind.name+"…")
	}
	direction := ""
	if m.comparison != nil {
		direction = m.comparison.Direction
	}
	for _, r := range m.host.Runs {
		if r.Status.Best != nil && !slices.Contains(m.request.Systems, r.Dir) && (direction == "" || slices.Contains(r.Status.Directions, direction)) {
			choices, dirs = append(choices, r.Name), append(dirs, r.Dir)
		}
	}
	m.host.Pick("Add", choices, 0, func(choice int) {
		if choice < len(fileKinds) {
			m.addFile(fileKinds[choice])
		} else {
			m.change(func(r *analysis.Request) { r.Systems = append(r.Systems, dirs[choice-len(fileKinds)]) })
		}
	})
}

func (m *Model) addFile(kind fileKind) {
	m.host.AskPath(kind.name, "", func(path string) { m.change(func(r *analysis.Request) { kind.set(r, path) }) })
}

func (m *Model) remove() {
	choices := m.request.Systems
	if m.comparison != nil {
		choices = m.comparison.Labels()
	}
	m.host.Pick("Take away", choices, len(choices)-1, func(s int) {
		m.change(func(r *analysis.Request) {
			if r.Systems = slices.Delete(r.Systems, s, s+1); len(r.Systems) == 0 {
				*r = analysis.Request{}
			} else if s < len(r.Names) {
				r.Names = slices.Delete(r.Names, s, s+1)
			}
		})
	})
}
