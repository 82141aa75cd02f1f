package metrics

import "math/bits"

// drawer yields the sentence numbers that sacreBLEU draws, so that p-values can be compared with
// its own: NumPy's PCG64 (XSL RR 128/64) at sacreBLEU's default seed. The standard library's PCG is
// another variant.
type drawer struct {
	high, low uint64
	spare     uint32
	hasSpare  bool
}

// The generator's multiplier, and the state and increment of numpy.random.default_rng(12345).
const (
	multiplierHigh, multiplierLow = 0x2360ed051fc65da4, 0x4385df649fccf645
	seededHigh, seededLow         = 0x1905e0335aae9634, 0x9199b0d09775add5
	incrementHigh, incrementLow   = 0xc9c7353e6e2b1f28, 0x7d761f2d4027fae7
)

func newDrawer() drawer { return drawer{high: seededHigh, low: seededLow} }

func (d *drawer) uint32() uint32 {
	if d.hasSpare {
		d.hasSpare = false
		return d.spare
	}
	high, low := bits.Mul64(d.low, multiplierLow)
	high += d.high*multiplierLow + d.low*multiplierHigh
	var carry uint64
	d.low, carry = bits.Add64(low, incrementLow, 0)
	d.high, _ = bits.Add64(high, incrementHigh, carry)
	value := bits.RotateLeft64(d.high^d.low, -int(d.high>>58))
	d.spare, d.hasSpare = uint32(value>>32), true
	return uint32(value)
}

// resample draws as many sentences as there are, by Lemire's method, and counts each one's turns.
func (d *drawer) resample(turns []float64) {
	clear(turns)
	n := uint32(len(turns))
	for drawn, biased := uint32(0), -n%max(n, 1); drawn < n; {
		if scaled := uint64(d.uint32()) * uint64(n); uint32(scaled) >= biased {
			turns[scaled>>32]++
			drawn++
		}
	}
}
