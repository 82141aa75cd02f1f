package table

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"anuvad/experiments/corpus"
	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
)

// system is a column with its runs.
type system struct {
	Column
	runs []run.Entry
}

// layOut places every run in its cells, with nothing scored.
func layOut(groups []run.Group) *Table {
	t := &Table{Notices: []string{}, Problems: []string{}}
	names := groupNames(groups)
	t.Name = strings.Join(names, ", ")
	systems := withControls(systemsOf(groups, names))
	noticed := map[string][]string{}
	for column, system := range systems {
		t.Columns = append(t.Columns, system.Column)
		for _, entry := range system.runs {
			if notice := entry.Status.Notice; notice != "" && system.Control == "" {
				t.Notices, noticed[notice] = appendNew(t.Notices, notice), appendNew(noticed[notice], system.Name)
			}
			for _, direction := range (run.Group{Runs: []run.Entry{entry}}).Directions() {
				cells := t.row(direction, len(systems)).Cells
				if cells[column] == nil {
					cells[column] = &Cell{System: system.Name, Control: system.Control}
				}
				cells[column].Runs = append(cells[column].Runs, newSeed(entry))
			}
		}
	}
	for i, notice := range t.Notices {
		if len(noticed[notice]) < t.systems() {
			t.Notices[i] = strings.Join(noticed[notice], ", ") + ": " + notice
		}
	}
	if len(systems) > 0 && systems[0].runs[0].Status.WritesTags {
		t.Notices = append(t.Notices, "These runs write tags, so the scores are not of translations.")
	}
	for _, group := range groups {
		for _, entry := range group.Runs {
			if !isReadable(entry) {
				t.Problems = append(t.Problems, entry.Name+" is left out: "+entry.Status.Reason)
			}
		}
	}
	return t
}

func isReadable(entry run.Entry) bool { return len(entry.Status.Directions) > 0 }

func (t *Table) row(direction corpus.Direction, columns int) Row {
	if i := slices.IndexFunc(t.Rows, func(r Row) bool { return r.Direction == direction }); i >= 0 {
		return t.Rows[i]
	}
	t.Rows = append(t.Rows, Row{direction, make([]*Cell, columns)})
	return t.Rows[len(t.Rows)-1]
}

// groupNames gives a group its path where its name alone would not tell it from an earlier one.
func groupNames(groups []run.Group) []string {
	names := make([]string, len(groups))
	for i, group := range groups {
		names[i] = group.Name
		if slices.Contains(names[:i], group.Name) {
			names[i] = group.Dir
		}
	}
	return names
}

func systemsOf(groups []run.Group, names []string) []*system {
	var systems []*system
	var singles lookalikes
	for g, group := range groups {
		owner := ""
		if len(groups) > 1 {
			owner = names[g]
		}
		byLabels := map[string]*system{}
		for _, entry := range group.Runs {
			labels := entry.Status.Labels
			if !isReadable(entry) {
				continue
			}
			s, found := byLabels[labels.System()]
			if !found {
				s = &system{Column: labelledColumn(owner, labels)}
				if !group.Experiment || labels.System() == "" {
					s.Column = namedColumn(names[g])
				}
				if !group.Experiment && len(groups) > 1 && singles.join(entry, s) {
					continue
				}
				byLabels[labels.System()], systems = s, append(systems, s)
			}
			s.runs = append(s.runs, entry)
		}
	}
	return systems
}

func namedColumn(name string) Column { return Column{Name: name, Head: Head{Leaf: name}} }

// labelledColumn heads a column by the label that varies fastest, under all the others.
func labelledColumn(owner string, labels recipe.Labels) Column {
	levels := []string{owner, labels.Setup}
	var values []string
	keys := slices.Sorted(maps.Keys(labels.Matrix))
	for _, key := range keys {
		levels, values = append(levels, key+"="+labels.Matrix[key]), append(values, labels.Matrix[key])
	}
	levels = slices.DeleteFunc(append(levels, labels.Phase), func(label string) bool { return label == "" })
	column := Column{Name: strings.TrimSpace(owner + " " + labels.System()), labels: slices.Concat(levels, values)}
	if len(levels) == 0 {
		return column
	}
	last := len(levels) - 1
	column.Head = Head{strings.Join(levels[:last], " "), levels[last]}
	if labels.Phase == "" && len(keys) > 0 {
		column.Head = Head{strings.TrimSpace(column.Head.Group + " " + keys[len(keys)-1]), values[len(values)-1]}
	}
	return column
}

// lookalikes finds single runs that are one system: the same recipe and settings, trained on the
// same data with another seed, or in another direction.
type lookalikes []lookalike

type lookalike struct {
	system  *system
	recipes []recipe.Resolved
}

// join adds the run to an earlier system that it belongs to, or else remembers it as own's.
func (l *lookalikes) join(entry run.Entry, own *system) bool {
	resolved, err := entry.Recipe()
	if err != nil || resolved.Parent != "" {
		return false // what it inherits is not in its recipe
	}
	for i, earlier := range *l {
		if !slices.ContainsFunc(earlier.recipes, func(other recipe.Resolved) bool { return !sameSystem(resolved, other) }) {
			(*l)[i].recipes = append(earlier.recipes, resolved)
			s := earlier.system
			s.runs = append(s.runs, entry)
			labels := append(s.labels, s.runs[0].Name, entry.Name)
			s.Column = namedColumn(fmt.Sprintf("%s +%d", s.runs[0].Name, len(s.runs)-1))
			s.labels = labels
			return true
		}
	}
	*l = append(*l, lookalike{own, []recipe.Resolved{resolved}})
	return false
}

func sameSystem(a, b recipe.Resolved) bool {
	otherSeed := a.Seed != b.Seed
	a.Seed, a.Train.Threads = b.Seed, b.Train.Threads
	if a.Recipe != b.Recipe || a.Settings != b.Settings || a.Notice != b.Notice || len(a.Directions) != len(b.Directions) {
		return false
	}
	if !slices.ContainsFunc(a.Directions, func(d corpus.Direction) bool { return slices.Contains(b.Directions, d) }) {
		return true
	}
	return otherSeed && slices.Equal(a.Directions, b.Directions) && slices.EqualFunc(a.Sources, b.Sources, sameRows)
}

// sameRows reports whether two sources give a run the same text and tags, wherever their files lie.
func sameRows(a, b corpus.Source) bool {
	return a.Split == b.Split && a.Checksum == b.Checksum && cmp.Or(a.Weight, 1) == cmp.Or(b.Weight, 1) &&
		reflect.DeepEqual(a.HoldOut, b.HoldOut) && a.TagChecksum == b.TagChecksum && a.Detector == b.Detector &&
		a.TranslatedBy == b.TranslatedBy && a.TaggedBy == b.TaggedBy && a.TaughtBy == b.TaughtBy
}
