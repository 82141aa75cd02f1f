// Package lineup keeps the runs that a screen shows side by side: which they are, how each stands, and its colour.
package lineup

import (
	"fmt"
	"path/filepath"
	"slices"

	"anuvad/experiments/run"
	"anuvad/themes"
	"anuvad/tui/screen"
)

// idleTicks is how many ticks pass between looks at a run that is not training.
const idleTicks = 5

var symbols = []rune("●▲■◆▼○△□◇▽")

// Member is a run in a lineup.
type Member struct {
	run.Run
	Status   run.Status // its State is empty until the first look
	HasModel bool

	slot int
}

// Style is the member's colour. It keeps it while others come and go.
func (m *Member) Style(theme *themes.Theme) themes.Style { return theme.Series(m.slot) }

// SecondStyle is for another line of a member that is shown alone.
func (m *Member) SecondStyle(theme *themes.Theme) themes.Style { return theme.Series(m.slot + 1) }

// Symbol tells members apart where colour does not.
func (m *Member) Symbol() rune { return symbols[m.slot%len(symbols)] }

// Lineup is the runs on a screen.
type Lineup struct {
	Members []*Member
	// Shuns, if set, says which runs the screen has no use for. They are neither offered nor taken up unasked.
	Shuns func(run.Status) bool

	host    *screen.Host
	changed func()
	seen    map[string]*Member // by folder, so that a run which returns gets its colour back
	ticks   int
	looking bool
}

// New makes an empty lineup. changed is called when its members, or what is known of them, may have changed.
func New(host *screen.Host, changed func()) *Lineup {
	return &Lineup{host: host, changed: changed, seen: map[string]*Member{}}
}

// Set makes these run folders the members, and the runs that other screens start from.
func (l *Lineup) Set(dirs []string) {
	previous := l.Members
	l.Members = nil
	taken := map[int]bool{}
	for _, member := range previous {
		taken[member.slot] = slices.Contains(dirs, member.Dir)
	}
	for _, dir := range dirs {
		member := l.member(dir)
		if slices.Contains(l.Members, member) {
			continue
		}
		if !slices.Contains(previous, member) {
			if taken[member.slot] || len(dirs) == 1 {
				for member.slot = 0; taken[member.slot]; {
					member.slot++
				}
			}
			taken[member.slot] = true
		}
		l.Members = append(l.Members, member)
	}
	l.host.Current = slices.Clone(dirs)
	l.look(true)
	l.changed()
}

func (l *Lineup) member(dir string) *Member {
	if l.seen[dir] == nil {
		l.seen[dir] = &Member{Name: filepath.Base(dir), Dir: dir}
	}
	return l.seen[dir]
}

// Update follows the workbench. On coming to the front the lineup takes the runs that the user last pointed at,
// unless it has them already. With nothing to go on it takes the newest run that is preferred, or else the newest.
func (l *Lineup) Update(event screen.Event, preferred func(run.Status) bool) {
	switch event.(type) {
	case screen.Tick:
		l.ticks++
		l.look(l.ticks%idleTicks == 0)
	case screen.Shown:
		current := slices.DeleteFunc(slices.Clone(l.host.Current), func(dir string) bool {
			return slices.ContainsFunc(l.host.Runs, func(r screen.Run) bool { return r.Dir == dir && l.shuns(r) })
		})
		if slices.ContainsFunc(current, func(dir string) bool { return !l.has(dir) }) {
			l.Set(current)
		}
		l.look(true)
	}
	if len(l.Members) > 0 {
		return
	}
	if runs := l.offered(); len(runs) > 0 {
		newest := slices.IndexFunc(runs, func(r screen.Run) bool { return preferred(r.Status) })
		l.Set([]string{runs[max(newest, 0)].Dir})
	}
}

func (l *Lineup) shuns(r screen.Run) bool { return l.Shuns != nil && l.Shuns(r.Status) }

func (l *Lineup) offered() []screen.Run { return slices.DeleteFunc(slices.Clone(l.host.Runs), l.shuns) }

func (l *Lineup) has(dir string) bool {
	return slices.ContainsFunc(l.Members, func(m *Member) bool { return m.Dir == dir })
}

// look reads the members' statuses itself, since the shared list is polled slowly and lacks runs opened by path.
func (l *Lineup) look(all bool) {
	var due []Member
	for _, member := range l.Members {
		if all || member.Status.State == "" || member.Status.State == run.Running {
			due = append(due, *member)
		}
	}
	if l.looking || len(due) == 0 {
		return
	}
	l.looking = true
	l.host.Go(func() func() {
		for i := range due {
			due[i].read()
		}
		return func() {
			for _, fresh := range due {
				member := l.seen[fresh.Dir]
				fresh.slot = member.slot
				*member = fresh
			}
			l.looking = false
			if slices.ContainsFunc(l.Members, func(m *Member) bool { return m.Status.State == "" }) {
				l.look(false)
			}
			l.changed()
		}
	})
}

func (m *Member) read() {
	opened, err := run.Open(m.Dir)
	if err != nil {
		m.Status, m.HasModel = run.Status{State: run.Failed, Reason: err.Error()}, false
		return
	}
	m.Run, m.Status, m.HasModel = opened, opened.Status(), opened.HasModel()
}

// Pick lets the user tick the members among all runs.
func (l *Lineup) Pick() {
	runs := l.offered()
	choices := make([]string, len(runs))
	var ticked []int
	for i, r := range runs {
		choices[i] = fmt.Sprintf("%s (%s)", r.Name, r.Status.State)
		if l.has(r.Dir) {
			ticked = append(ticked, i)
		}
	}
	l.host.PickMany("Runs", choices, ticked, func(picked []int) {
		dirs := make([]string, len(picked))
		for i, choice := range picked {
			dirs[i] = runs[choice].Dir
		}
		l.Set(dirs)
	})
}

// Dirs lists the members' folders.
func (l *Lineup) Dirs() []string {
	dirs := make([]string, len(l.Members))
	for i, member := range l.Members {
		dirs[i] = member.Dir
	}
	return dirs
}

// Directions lists what any member learns, such as "en-hi", in the members' order.
func (l *Lineup) Directions() []string {
	var directions []string
	for _, member := range l.Members {
		for _, direction := range member.Status.Directions {
			if !slices.Contains(directions, direction) {
				directions = append(directions, direction)
			}
		}
	}
	return directions
}

// DrawEmpty says what to do when there is no run, and reports whether that is so.
func (l *Lineup) DrawEmpty(c *screen.Canvas, purpose string) bool {
	if len(l.Members) == 0 && l.host.RunsLoaded {
		c.Notice("No runs yet", purpose, "Start one on the Runs screen, or with `anuvad demo`.")
	}
	return len(l.Members) == 0
}
