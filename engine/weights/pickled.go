package weights

import (
	"slices"
	"strings"
)

// An unpickled value is an int, a string (text, bytes or a global's name), a storage (a long string, left in the
// file), a tuple, an *object, or nil for None and for numbers that weights have no use for. The functions here return
// something empty or impossible for a value of the wrong type, which the checks on arrays then refuse.

type tuple = []any

// object is a list, a dictionary, a set, or the result of a call.
type object struct {
	maker     string // the global that would be called
	arguments tuple
	items     []any // a dictionary's keys and values alternate
	state     any
}

const mostDimensions = 8

func asObject(value any) *object {
	if o, ok := value.(*object); ok {
		return o
	}
	return new(object)
}

func asTuple(value any) tuple {
	t, _ := value.(tuple)
	return t
}

func asString(value any) string {
	s, _ := value.(string)
	return s
}

func asInt(value any) int {
	if number, ok := value.(int); ok {
		return number
	}
	return -1
}

func asSizes(value any) []int {
	t, ok := value.(tuple)
	if !ok || len(t) > mostDimensions {
		return []int{-1}
	}
	sizes := make([]int, len(t))
	for i, size := range t {
		sizes[i] = asInt(size)
	}
	return sizes
}

func asStorage(value any) storage {
	if long, ok := value.(storage); ok {
		return long
	}
	return strings.NewReader(asString(value))
}

func asDictionary(value any) map[string]any {
	o, entries := asObject(value), map[string]any{}
	add := func(pair []any) { entries[asString(at(pair, 0))] = at(pair, 1) }
	for _, pair := range asObject(at(o.arguments, 0)).items { // as Python 2 saves an OrderedDict
		add(asObject(pair).items)
	}
	for pair := range slices.Chunk(o.items, 2) {
		add(pair)
	}
	return entries
}

func at(values []any, index int) any {
	if index < len(values) {
		return values[index]
	}
	return nil
}
