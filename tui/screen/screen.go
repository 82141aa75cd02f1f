// Package screen is the contract between the workbench and its screens, and the parts that they share.
//
// A screen is a plain struct made with New(host *Host). It draws on a Canvas, lists its keys in one table, and does
// nothing slow itself: reading files and asking the engine go through Load.
package screen

import (
	"slices"

	"anuvad/experiments/run"
)

// Screen is one tab of the workbench. Its methods are called from one goroutine and must not wait for anything.
type Screen interface {
	// Keys is the table for the screen's present state. It drives dispatch, the footer's hints and the help.
	Keys() []Key
	// Update is told about Shown, Tick, RunsChanged and the Open request for this screen, and only while it shows.
	Update(event Event)
	// Draw fills the space between the tab bar and the footer: 80x22 cells in an 80x24 terminal, but possibly fewer.
	Draw(c *Canvas)
}

// Typist is a screen that takes text. While Focus is not nil, that Input gets pastes and all printable keys, and the
// editing keys that the screen's table does not claim.
type Typist interface {
	Focus() *Input
}

// Key is a row of a key table. A screen's keys come before the workbench's own, which are 1 to 6, tab, shift+tab,
// esc (back), q, ?, T, R, f1, ctrl+t, ctrl+r, ctrl+l, ctrl+z and ctrl+c.
type Key struct {
	Keys []string // as Bubble Tea names them: "j", "G", "enter", "space", "ctrl+d", "pgdown"; the first is shown
	Help string   // a few lower-case words
	Hint bool     // also shown in the footer, in table order, as far as there is room
	Do   func()
}

// Bind makes a key that only the help lists.
func Bind(help string, do func(), keys ...string) Key { return Key{Keys: keys, Help: help, Do: do} }

// Hint makes a key that the footer shows too.
func Hint(help string, do func(), keys ...string) Key {
	return Key{Keys: keys, Help: help, Do: do, Hint: true}
}

// Dispatch does what the table's first row with that key says, and reports whether there was one.
func Dispatch(table []Key, key string) bool {
	for _, row := range table {
		if slices.Contains(row.Keys, key) {
			row.Do()
			return true
		}
	}
	return false
}

// Event is one of the types below.
type Event any

// Shown says that the screen has come to the front. Host.Runs may have changed since it last showed.
// When another screen opens it, the Open request comes first.
type Shown struct{}

// Tick comes once a second, for following files that grow.
type Tick struct{}

// RunsChanged says that Host.Runs is new.
type RunsChanged struct{}

// OpenCurves overlays these run folders' curves.
type OpenCurves struct{ Runs []string }

// OpenTranslate makes these run folders answer. Text, its object Tags and Direction ("en-hi") are optional.
type OpenTranslate struct {
	Runs            []string
	Direction, Text string
	Tags            []string
}

// OpenTable shows the table of the experiment in that folder.
type OpenTable struct{ Experiment string }

// OpenCompare shows the sentences of one system, or compares several with the first as the baseline. A system is a
// run folder or a file of outputs. Names, Split and Direction ("en-hi") are optional.
type OpenCompare struct {
	Systems, Names   []string
	Split, Direction string

	// The rest is what `anuvad compare` can say besides, under its flags' names.
	Reference, Source, Tokenizer string
	Training, Filters            []string
	Sort, Search                 string
	Baseline, System             string
}

// OpenRegions shows these run folders' captions or translations with their photos. Split, Direction ("en-hi") and
// Line, counted from 1, are optional.
type OpenRegions struct {
	Runs             []string
	Split, Direction string
	Line             int
}

// Run is what the shared list knows about a run.
type Run = run.Entry
