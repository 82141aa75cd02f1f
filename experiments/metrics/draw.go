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

// resample draws as many sentences as there are, by Lemire's method, and counts each one's turns. The state stays in
// local variables, as this loop runs a thousand times for each sentence.
func (d *drawer) resample(turns []float64) {
	clear(turns)
	n := uint32(len(turns))
	high, low, spare, hasSpare := d.high, d.low, d.spare, d.hasSpare
	for drawn, biased := uint32(0), -n%max(n, 1); drawn < n; hasSpare = !hasSpare {
		value := spare
		if !hasSpare {
			carried, product := bits.Mul64(low, multiplierLow)
			carried += high*multiplierLow + low*multiplierHigh
			var carry uint64
			low, carry = bits.Add64(product, incrementLow, 0)
			high, _ = bits.Add64(carried, incrementHigh, carry)
			both := bits.RotateLeft64(high^low, -int(high>>58))
			value, spare = uint32(both), uint32(both>>32)
		}
		if scaled := uint64(value) * uint64(n); uint32(scaled) >= biased {
			turns[scaled>>32]++
			drawn++
		}
	}
	*d = drawer{high, low, spare, hasSpare}
}
