package tensor

// Layout says which keys each query sees. It may be used in one scope.
type Layout struct {
	visible [][]int32 // per query
	groups  []group
	padded  *paddedLayout
	sent    *sentLayout
}

type group struct {
	queries int
	keys    []int32
}

// Add lets the next queries see the given rows of keys.
func (l *Layout) Add(queries int, keys []int32) {
	l.groups = append(l.groups, group{queries, keys})
	for range queries {
		l.visible = append(l.visible, keys)
	}
}

// AddCausal adds a query per key, which sees the keys up to its own.
func (l *Layout) AddCausal(keys []int32) {
	l.groups = append(l.groups, group{len(keys), keys})
	for i := range keys {
		l.visible = append(l.visible, keys[:i+1])
	}
}

// paddedLayout spreads the groups over a rectangle, for batched products.
type paddedLayout struct {
	queries, keys Tensor // [groups*longest] rows to read
	hidden        Tensor // [groups, 1, longest queries, longest keys]
	places        Tensor // [queries] where each lies in the rectangle
}

func (l *Layout) pad(s *Scope) *paddedLayout {
	if l.padded != nil {
		return l.padded
	}
	height, width := 0, 0
	for _, g := range l.groups {
		height, width = max(height, g.queries), max(width, len(g.keys))
	}
	queries, keys := make([]int32, len(l.groups)*height), make([]int32, len(l.groups)*width)
	hidden, places := make([]bool, len(queries)*width), make([]int32, 0, len(l.visible))
	for i, g := range l.groups {
		copy(keys[i*width:], g.keys)
		for place := i * height; place < i*height+g.queries; place++ {
			query := len(places)
			queries[place], places = int32(query), append(places, int32(place))
			for key := len(l.visible[query]); key < width; key++ {
				hidden[place*width+key] = true
			}
		}
	}
	l.padded = &paddedLayout{s.indexes(queries), s.indexes(keys),
		upload(s, hidden, boolKind, len(l.groups), 1, height, width), s.indexes(places)}
	s.padded = append(s.padded, l)
	return l.padded
}
