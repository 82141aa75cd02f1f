package tui

import (
	"anuvad/tui/compare"
	"anuvad/tui/curves"
	"anuvad/tui/regions"
	"anuvad/tui/runs"
	"anuvad/tui/screen"
	"anuvad/tui/table"
	"anuvad/tui/translate"
)

func newTabs(host *screen.Host) []tab {
	return []tab{
		{"Runs", runs.New(host), nil},
		{"Curves", curves.New(host), screen.OpenCurves{}},
		{"Table", table.New(host), screen.OpenTable{}},
		{"Compare", compare.New(host), screen.OpenCompare{}},
		{"Translate", translate.New(host), screen.OpenTranslate{}},
		{"Regions", regions.New(host), screen.OpenRegions{}},
	}
}
