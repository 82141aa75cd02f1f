package analysis

import (
	"fmt"
	"math"
	"sort"
	"strconv"
	"strings"
)

// A span is a range of whole numbers, both ends included.
type span struct{ low, high int }

func (s span) holds(n int) bool { return s.low <= n && n <= s.high }

// String gives "3", "5-9" or "60+", all of which parseSpan reads.
func (s span) String() string {
	switch s.high {
	case s.low:
		return strconv.Itoa(s.low)
	case math.MaxInt:
		return fmt.Sprintf("%d+", s.low)
	}
	return fmt.Sprintf("%d-%d", s.low, s.high)
}

func parseSpan(text string) (span, error) {
	low, high, ranged := strings.Cut(text, "-")
	if open, found := strings.CutSuffix(text, "+"); found {
		low, high = open, strconv.Itoa(math.MaxInt)
	} else if !ranged {
		high = low
	}
	from, lowErr := strconv.Atoi(low)
	to, highErr := strconv.Atoi(high)
	if lowErr != nil || highErr != nil || from < 0 || from > to {
		return span{}, fmt.Errorf("%q is not a range: write it as 3, 5-9 or 20+", text)
	}
	return span{from, to}, nil
}

// cutoffs divide the whole numbers into one more bucket than there are cutoffs; each starts a bucket.
type cutoffs []int

var (
	// These are compare-mt's.
	frequencyCutoffs = cutoffs{1, 2, 3, 4, 5, 10, 100, 1000}
	lengthCutoffs    = cutoffs{10, 20, 30, 40, 50, 60}

	// captionSpans divide the first bucket of lengths, which holds nearly every Visual Genome caption.
	captionSpans = []span{{0, 2}, {3, 4}, {5, 6}, {7, 9}}
)

func (c cutoffs) bucket(n int) int { return sort.SearchInts(c, n+1) }

func (c cutoffs) spans() []span {
	spans, low := make([]span, 0, len(c)+1), 0
	for _, next := range c {
		spans, low = append(spans, span{low, next - 1}), next
	}
	return append(spans, span{low, math.MaxInt})
}
