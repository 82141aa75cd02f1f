package recipe

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// MaxRuns is the most runs that one recipe may ask for.
const MaxRuns = 5000

var errTooManyRuns = fmt.Errorf("the recipe's lists multiply to over %d runs, the most in one experiment: split it", MaxRuns)

// choicesOf returns the values that a key is swept over, which is one unless it was given a list. A key that takes a
// list anyway is swept by a list of lists.
func choicesOf(key string, value any) ([]any, error) {
	place, err := locate(&cell{}, key)
	if err != nil {
		return nil, err
	}
	list, isList := value.([]any)
	nested := slices.ContainsFunc(list, func(item any) bool { return reflect.ValueOf(item).Kind() == reflect.Slice })
	if !isList || place.Kind() == reflect.Slice && !nested {
		return []any{value}, nil
	}
	if len(list) == 0 {
		return nil, fmt.Errorf("%s is an empty list: give it a value", key)
	}
	seen := map[string]bool{}
	for _, choice := range list {
		if seen[show(choice)] {
			return nil, fmt.Errorf("%s lists %s twice", key, show(choice))
		}
		seen[show(choice)] = true
	}
	return list, nil
}

// point is one corner of the matrix.
type point struct {
	document
	chosen map[string]string // the value of each swept key
}

// points multiplies the document's lists out. Setups vary slowest and seeds fastest, as a table has them.
func (d document) points() ([]point, error) {
	rank := map[string]int{"setup": -1, "seed": 1}
	keys := slices.SortedFunc(maps.Keys(d.values), func(a, b string) int { return cmp.Or(rank[a]-rank[b], cmp.Compare(a, b)) })
	points := []point{{document{map[string]any{}, d.phases}, map[string]string{}}}
	for _, key := range keys {
		choices, err := choicesOf(key, d.values[key])
		if err != nil {
			return nil, err
		}
		if len(points)*len(choices) > MaxRuns {
			return nil, errTooManyRuns
		}
		var next []point
		for _, p := range points {
			for _, choice := range choices {
				if len(choices) > 1 {
					p = point{document{maps.Clone(p.values), d.phases}, maps.Clone(p.chosen)}
					p.chosen[key] = show(choice)
				}
				p.values[key] = choice
				next = append(next, p)
			}
		}
		points = next
	}
	return points, nil
}
