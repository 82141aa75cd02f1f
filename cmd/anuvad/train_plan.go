package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"anuvad/experiments/recipe"
)

func printPlan(cmd *cobra.Command, plan recipe.Plan) error {
	rows := [][]string{{"RUN", "AFTER", "DIRECTIONS", "TRAIN PAIRS", "DEV PAIRS", "STEPS/EPOCH", "THREADS"}}
	for _, planned := range plan.Runs {
		name, directions := cmp.Or(planned.Name, plan.Name), strconv.Itoa(len(planned.Directions))
		if len(planned.Directions) <= 3 {
			directions = strings.Trim(fmt.Sprint(planned.Directions), "[]")
		}
		after := strings.TrimSpace(planned.Parent + " " + strings.Join(planned.Helpers(), " "))
		rows = append(rows, []string{
			name, strings.ReplaceAll(after, "../", ""), directions, strconv.Itoa(planned.TrainPairs),
			strconv.Itoa(planned.DevPairs), strconv.Itoa(planned.StepsPerEpoch()), strconv.Itoa(planned.Train.Threads),
		})
	}
	if err := printColumns(cmd, rows); err != nil {
		return err
	}
	for _, note := range append(dataNotes(plan), memoryNotes(plan)...) {
		notef(cmd, "%s", note)
	}
	notef(cmd, "%s", strings.TrimSpace(fmt.Sprintf("%s for %s. %s", counted(len(plan.Runs), "run"), counted(plan.Cells(), "score"), plan.Notice())))
	return nil
}

// dataNotes says where the plan's tags and synthetic rows come from.
func dataNotes(plan recipe.Plan) (notes []string) {
	add := func(format string, values ...any) {
		if note := fmt.Sprintf(format, values...); !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	for _, planned := range plan.Runs {
		for _, source := range planned.Sources {
			for _, file := range source.TagFiles {
				add("Tags come from %s.", file)
			}
			if source.Detector != "" {
				add("Tags come from the photos, by %s.", source.Detector)
			}
			if source.Synthetic != "" {
				add("Training includes %s.", source)
			}
		}
	}
	return notes
}

// memoryNotes says what the plan's wide models will need.
func memoryNotes(plan recipe.Plan) (notes []string) {
	for _, planned := range plan.Runs {
		if planned.Model.Wide() {
			bound := map[bool]string{false: "about", true: "under"}[planned.Vocabulary.Trim] // trimming needs the pieces
			needed := planned.Memory(planned.Vocabulary.Size, planned.Train.WidePart())
			notes = append(notes, fmt.Sprintf("A run needs %s %.1f GB of memory.", bound, float64(needed)/1e9))
		}
	}
	slices.Sort(notes)
	return slices.Compact(notes)
}
