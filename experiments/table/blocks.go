package table

import (
	"slices"
	"strings"
)

// Block is a run of a sheet's rows under one heading, measured for a character grid.
type Block struct {
	First, End int // rows
	Places     []Place
	Gap        int  // after each place
	Grouped    bool // the heading starts with a line of groups
	LeafLines  int
}

// Place is one column of a block.
type Place struct {
	Column int
	// Group is the title over this place and the next Span-1. Span is 0 under another's title.
	Group string
	Span  int
	Leaf  []string
	// Figures end at Figure cells into the place, so that their decimal points line up, and the
	// paper's start at Aside.
	Width, Figure, Aside int
}

// HeadingLines is the height of the block's heading.
func (b Block) HeadingLines() int {
	if b.Grouped {
		return b.LeafLines + 1
	}
	return b.LeafLines
}

// Width is what the places take, the gaps between them included.
func (b Block) Width(places []Place) int {
	width := -b.Gap
	for _, place := range places {
		width += place.Width + b.Gap
	}
	return width
}

// Indent is where an entry's text starts in its place: figures go to the right, words to the left.
func (p Place) Indent(e Entry, measure func(string) int) int {
	if !e.isFigure() {
		return 0
	}
	return p.Figure - measure(e.Text)
}

func (e Entry) isFigure() bool { return e.Number != nil || strings.HasPrefix(e.Text, soFarPrefix) }

// maxBlocks keeps a ragged table from having more headings than rows.
const maxBlocks = 3

// Blocks lays the sheet out in width cells, beside its directions. A sheet that is too wide first
// loses its empty places, by giving rows with different systems their own headings; then headings
// take two lines. It may be too wide still.
func (s Sheet) Blocks(width int, measure func(string) int) (blocks []Block) {
	whole, parts := []int{0, len(s.Rows)}, []int{0}
	for i := 1; i < len(s.Rows); i++ {
		if !slices.EqualFunc(s.Rows[i].Entries, s.Rows[i-1].Entries, func(a, b Entry) bool { return (a.Text == "") == (b.Text == "") }) {
			parts = append(parts, i)
		}
	}
	if parts = append(parts, len(s.Rows)); len(parts)-1 > maxBlocks {
		parts = whole
	}
	for _, try := range []struct {
		cuts []int
		gap  int
		fold bool
	}{{whole, 2, false}, {parts, 2, false}, {parts, 2, true}, {parts, 1, true}} {
		blocks = nil
		for i, end := range try.cuts[1:] {
			blocks = append(blocks, s.block(Block{First: try.cuts[i], End: end, Gap: try.gap}, try.fold, measure))
		}
		if !slices.ContainsFunc(blocks, func(b Block) bool { return b.Width(b.Places) > width }) {
			break
		}
	}
	return blocks
}

func (s Sheet) block(b Block, fold bool, measure func(string) int) Block {
	for i, column := range s.Columns {
		place := Place{Column: i, Group: column.Head.Group, Leaf: []string{column.Head.Leaf}}
		rows := s.Rows[b.First:b.End]
		for _, row := range rows {
			if e := row.Entries[i]; e.isFigure() {
				place.Figure = max(place.Figure, measure(e.Text))
			}
		}
		for _, row := range rows {
			e := row.Entries[i]
			place.Aside = max(place.Aside, place.Indent(e, measure)+measure(e.Text+e.Suffix()))
			place.Width = max(place.Width, measure(e.Aside()))
		}
		if place.Width += place.Aside; place.Width == 0 {
			continue
		}
		if fold && measure(column.Head.Leaf) > place.Width {
			place.Leaf = foldLeaf(column.Head.Leaf)
		}
		for _, line := range place.Leaf {
			place.Width = max(place.Width, measure(line))
		}
		b.Places, b.LeafLines = append(b.Places, place), max(b.LeafLines, len(place.Leaf))
	}
	for first, next := 0, 0; first < len(b.Places); first = next {
		group := b.Places[first].Group
		for next < len(b.Places) && b.Places[next].Group == group {
			next++
		}
		b.Places[first].Span, b.Grouped = next-first, b.Grouped || group != ""
		b.Places[next-1].Width += max(0, measure(group)-b.Width(b.Places[first:next]))
	}
	return b
}

// foldLeaf breaks a heading in two at the separator nearest its middle, if it has one.
func foldLeaf(leaf string) []string {
	longer := func(at int) int { return max(at, len(leaf)-at-1) }
	at := -1
	for i := 1; i < len(leaf)-1; i++ {
		if strings.IndexByte(" -_/", leaf[i]) >= 0 && (at < 0 || longer(i) < longer(at)) {
			at = i
		}
	}
	if at < 0 {
		return []string{leaf}
	}
	return []string{leaf[:at], leaf[at+1:]}
}
