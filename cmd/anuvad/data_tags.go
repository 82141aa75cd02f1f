package main

import (
	"fmt"

	"anuvad/experiments/audit"
)

var tagVerdicts = map[string]string{
	audit.TagsFit:       "they fit their sentences",
	audit.TagsMisplaced: "THEY BELONG TO OTHER PHOTOS: join them by image id, with data.tags",
	audit.TagsUnclear:   "too few sentences name a tag to tell",
}

// tagSections is one section, or none for text without tags.
func tagSections(sets []*audit.Set) []auditSection {
	rows := [][]string{{"SET", "WITH TAGS", "UNLISTED PHOTOS", "IN OWN SENTENCE", "BY CHANCE", "VERDICT"}}
	for _, set := range sets {
		if t := set.Tags; t != nil {
			cells := countCells([]string{set.Source.String()}, t.Rows, t.Coverage.Lacking, t.Own)
			rows = append(rows, append(cells, fmt.Sprintf("%.0f", t.Chance), tagVerdicts[t.Verdict]))
		}
	}
	if len(rows) == 1 {
		return nil
	}
	return []auditSection{{title: "Object tags", rows: rows}}
}
