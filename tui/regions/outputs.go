package regions

import (
	"context"
	"errors"
	"slices"
	"strings"

	"anuvad/experiments/analysis"
	"anuvad/experiments/corpus"
	"anuvad/experiments/run"
)

var (
	errNoOutputs = errors.New("a run's rows show here when its training ends, and none of the chosen runs has got that far")
	errNoRegions = errors.New("the chosen runs' data has no photos or boxes")
)

// place is a row of a split. Whatever is left empty, or is not there, gives way to what is.
type place struct {
	split, direction string
	line             int // from 1
}

// outputs is what the chosen runs wrote for one split and direction.
type outputs struct {
	*analysis.Comparison
	// splits and directions are those that any of the runs has, where a Comparison lists those that all have.
	splits, directions []string
}

// readOutputs scores the outputs of those runs that have the place.
func readOutputs(ctx context.Context, runs []run.Run, at place) (o outputs, err error) {
	for _, r := range runs {
		o.splits = appendNew(o.splits, r.Splits()...)
	}
	if len(o.splits) == 0 {
		return o, errNoOutputs
	}
	request := analysis.Request{Split: o.splits[max(slices.Index(o.splits, at.split), 0)], SkipTraining: true, SkipBootstrap: true}
	for _, r := range runs {
		for _, direction := range r.SplitDirections(request.Split) {
			o.directions = appendNew(o.directions, direction.String())
		}
	}
	request.Direction = preferred(o.directions, at.direction, "en-hi", "en-", "")
	direction, err := corpus.ParseDirection(request.Direction)
	if err != nil {
		return o, err
	}
	for _, r := range runs {
		if r.HasSplit(request.Split, direction) && len(request.Systems) < analysis.MaxSystems {
			request.Systems = append(request.Systems, r.Dir)
		}
	}
	if o.Comparison, err = analysis.Open(ctx, request); err == nil && !o.HasRegions() {
		err = errNoRegions
	}
	return o, err
}

func appendNew(list []string, more ...string) []string {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// preferred is the wanted direction if it is there, or else the first that starts with the earliest of some prefixes.
func preferred(directions []string, wanted string, prefixes ...string) string {
	if slices.Contains(directions, wanted) {
		return wanted
	}
	for _, prefix := range prefixes {
		if i := slices.IndexFunc(directions, func(d string) bool { return strings.HasPrefix(d, prefix) }); i >= 0 {
			return directions[i]
		}
	}
	return ""
}
