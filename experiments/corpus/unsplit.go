package corpus

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// refuseUnsplitCopy catches the whole corpus lying beside the splits that were cut from it. Its name tells no split,
// so it would be trained on, with dev and test in it.
func refuseUnsplitCopy(sources []Source) error {
	namedTrain := func(s Source) bool { return slices.Contains(splitsIn(filepath.Base(s.Files[0])), Train) }
	for _, whole := range sources {
		d := whole.Direction()
		if whole.Split != Train || namedTrain(whole) || !slices.ContainsFunc(sources, func(s Source) bool { return s.Serves(d) && namedTrain(s) }) {
			continue
		}
		for _, held := range sources {
			if held.Split == Train || !held.Serves(d) {
				continue
			}
			if shared, all := sharedPairs(held, whole); 2*shared > all {
				return fmt.Errorf("%s would be trained on, and has %d of the %d pairs of %s; move it away, or name the files in a recipe's [data]",
					whole.Files[0], shared, all, held.Files[0])
			}
		}
	}
	return nil
}

// sharedPairs counts the different pairs of held, and those of them that are in whole. What cannot be read is reported
// when it is used.
func sharedPairs(held, whole Source) (shared, all int) {
	key := func(row Row) [2]string {
		return [2]string{strings.TrimSpace(row.Source), strings.TrimSpace(row.Target)}
	}
	unseen := map[[2]string]bool{}
	_ = held.Each(whole.Direction(), func(row Row) error {
		unseen[key(row)] = true
		return nil
	}, nil)
	all = len(unseen)
	_ = whole.Each(whole.Direction(), func(row Row) error {
		delete(unseen, key(row))
		return nil
	}, nil)
	return all - len(unseen), all
}
