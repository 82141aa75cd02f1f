package tui

import (
	"anuvad/tui/curves"
	"anuvad/tui/runs"
	"anuvad/tui/screen"
	"anuvad/tui/translate"
)

func newTabs(host *screen.Host) []tab {
	return []tab{
		{"Runs", runs.New(host), screen.OpenRuns{}},
		{"Curves", curves.New(host), screen.OpenCurves{}},
		{"Translate", translate.New(host), screen.OpenTranslate{}},
	}
}
