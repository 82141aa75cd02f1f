package chart

import "math"

// blockSize is how many values share a summary. Drawing reads whole blocks where it can, so it touches a small
// part of a long series.
const blockSize = 64

// Values is a growing column of measurements, at about four bytes each. NaN and infinities hold a place but are never
// drawn. The zero value is empty.
type Values struct {
	all    []float32
	blocks []summary
}

// Append adds a measurement at the end.
func (v *Values) Append(value float64) {
	if len(v.all)%blockSize == 0 {
		v.blocks = append(v.blocks, summary{})
	}
	v.all = append(v.all, float32(value))
	v.blocks[len(v.blocks)-1].add(float32(value))
}

// Truncate keeps the first n measurements.
func (v *Values) Truncate(n int) {
	if n >= len(v.all) {
		return
	}
	whole := n / blockSize
	rest := v.all[whole*blockSize : n]
	v.all, v.blocks = v.all[:whole*blockSize], v.blocks[:whole]
	for _, value := range rest {
		v.Append(float64(value))
	}
}

// Len counts the measurements.
func (v *Values) Len() int { return len(v.all) }

// At returns measurement i.
func (v *Values) At(i int) float64 { return float64(v.all[i]) }

func (v *Values) summarise(from, to int) summary {
	var s summary
	for i := from; i < to; {
		if i%blockSize == 0 && i+blockSize <= to {
			s.merge(v.blocks[i/blockSize])
			i += blockSize
		} else {
			s.add(v.all[i])
			i++
		}
	}
	return s
}

// summary describes the finite values of a stretch.
type summary struct {
	low, high float32
	sum       float64
	count     int
}

func (s *summary) add(value float32) {
	if finite(float64(value)) {
		s.merge(summary{low: value, high: value, sum: float64(value), count: 1})
	}
}

func (s *summary) merge(other summary) {
	if other.count == 0 {
		return
	}
	if s.count == 0 || other.low < s.low {
		s.low = other.low
	}
	if s.count == 0 || other.high > s.high {
		s.high = other.high
	}
	s.sum += other.sum
	s.count += other.count
}

func (s summary) mean() float64 { return s.sum / float64(s.count) }

func finite(value float64) bool { return math.Abs(value) <= math.MaxFloat64 }
