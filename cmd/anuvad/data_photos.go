package main

import (
	"strconv"
	"strings"

	"anuvad/experiments/audit"
)

// photoSections is one section, or none for text without regions. Regions without any photo are no fault.
func photoSections(sets []*audit.Set) []auditSection {
	rows, anyPhoto := [][]string{{"SET", "WITH PHOTO", "BROKEN", "EMPTY BOX", "OUTSIDE", "CLAMPED", "MISSING"}}, false
	for _, set := range sets {
		if p := set.Photos; p != nil {
			anyPhoto = anyPhoto || p.Found+p.Broken > 0
			cells := countCells([]string{set.Source.String()}, p.Found, p.Broken, p.EmptyBoxes, p.Outside, p.Clamped)
			rows = append(rows, append(cells, describeMissing(p)))
		}
	}
	switch {
	case len(rows) == 1:
		return nil
	case !anyPhoto:
		return []auditSection{{title: "Photos", empty: "none found, and translation needs none; --images names their folder"}}
	}
	return []auditSection{{title: "Photos and boxes, in rows", rows: rows}}
}

func describeMissing(p *audit.Photos) string {
	lines := countCells(nil, p.MissingLines...)
	switch {
	case p.Missing == 0:
		return "0"
	case p.Missing == 1:
		return "1 (line " + lines[0] + ")"
	case p.Missing > len(lines):
		lines = append(lines, "…")
	}
	return strconv.Itoa(p.Missing) + " (lines " + strings.Join(lines, ", ") + ")"
}
