package lineup

import (
	"slices"
	"strings"
)

// SharedPrefix is the experiment's part of some runs' names, if all are of one. Where room is short it is left out,
// since cutting the end would leave them all alike.
func SharedPrefix[T any](runs []T, name func(T) string) string {
	if len(runs) == 0 {
		return ""
	}
	first := name(runs[0])
	prefix := first[:strings.IndexByte(first, '/')+1]
	if slices.ContainsFunc(runs, func(r T) bool { return !strings.HasPrefix(name(r), prefix) }) {
		return ""
	}
	return prefix
}
