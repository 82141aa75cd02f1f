package metrics

import (
	"math"
	"slices"
)

const (
	// editBeam is how far from the diagonal sacreBLEU looks. It can miss the cheapest alignment of
	// long sentences, and so must we.
	editBeam    = 25
	unreachable = math.MaxInt32 / 2
)

// editTable aligns an output with a reference by Levenshtein distance within a beam.
type editTable struct {
	reference []int32
	rows      []editRow // rows[i] is for the first i words of the output
	spare     [2]editRow

	outputWrong, referenceWrong []bool
	reached                     []int // output words used up by the first j reference words
}

// editRow holds the costs of reaching reference positions first, first+1, and so on.
type editRow struct {
	first int
	costs []int32
}

func (r *editRow) at(j int) int32 {
	if k := uint(j - r.first); k < uint(len(r.costs)) {
		return r.costs[k]
	}
	return unreachable
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func mismatch(a, b int32) int32 {
	if a == b {
		return 0
	}
	return 1
}

// fill works out row i of output's table from the one above.
func (t *editTable) fill(row, above *editRow, output []int32, i int) {
	ratio := float64(len(t.reference)) / float64(len(output))
	beam := editBeam
	if ratio/2 > editBeam {
		beam = int(math.Ceil(ratio/2 + editBeam))
	}
	diagonal := int(float64(i) * ratio)
	first, end := max(0, diagonal-beam), min(len(t.reference)+1, diagonal+beam)
	if i == len(output) {
		end = len(t.reference) + 1
	}
	row.first, row.costs = first, resize(row.costs, end-first)

	left, aboveLeft := int32(unreachable), above.at(first-1)
	for j := first; j < end; j++ {
		up := above.at(j)
		left = min(up, left) + 1
		if j > 0 {
			left = min(left, aboveLeft+mismatch(output[i-1], t.reference[j-1]))
		}
		row.costs[j-first], aboveLeft = left, up
	}
}

// align returns the distance between two sentences, neither empty, and records how they line up.
func (t *editTable) align(output, reference []int32) int {
	t.reference, t.rows = reference, resize(t.rows, len(output)+1)
	top := &t.rows[0]
	top.costs = resize(top.costs, len(reference)+1)
	for j := range top.costs {
		top.costs[j] = int32(j)
	}
	for i := 1; i <= len(output); i++ {
		t.fill(&t.rows[i], &t.rows[i-1], output, i)
	}
	t.traceBack(output)
	return int(t.rows[len(output)].at(len(reference)))
}

// traceBack settles ties as Tercom does: a match or substitution, then a surplus output word.
func (t *editTable) traceBack(output []int32) {
	i, j := len(output), len(t.reference)
	t.outputWrong, t.referenceWrong, t.reached = resize(t.outputWrong, i), resize(t.referenceWrong, j), resize(t.reached, j+1)
	for i > 0 || j > 0 {
		cost := t.rows[i].at(j)
		switch {
		case i > 0 && j > 0 && cost == t.rows[i-1].at(j-1)+mismatch(output[i-1], t.reference[j-1]):
			t.reached[j] = i
			i, j = i-1, j-1
			wrong := output[i] != t.reference[j]
			t.outputWrong[i], t.referenceWrong[j] = wrong, wrong
		case i > 0 && cost == t.rows[i-1].at(j)+1:
			i--
			t.outputWrong[i] = true
		default:
			t.reached[j] = i
			j--
			t.referenceWrong[j] = true
		}
	}
}

// costFrom is the distance for a reordering of the aligned output that keeps its first same words.
func (t *editTable) costFrom(output []int32, same int) int {
	above := &t.rows[same]
	for i := same + 1; i <= len(output); i++ {
		row := &t.spare[i%2]
		t.fill(row, above, output, i)
		above = row
	}
	return int(above.at(len(t.reference)))
}
