package chart

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Short writes a value to three significant digits: 4.27, 12.3k, 5e-4.
func Short(value float64) string {
	if value == 0 || !finite(value) {
		return fmt.Sprint(value)
	}
	thirdDigit := func() float64 { return math.Pow(10, math.Floor(math.Log10(math.Abs(value))+1e-9)-2) }
	value = math.Round(value/thirdDigit()) * thirdDigit()
	return written(value, thirdDigit(), math.Abs(value), true)
}

// tickLabel writes one of a row of ticks, step apart and at most largest, all in the same unit and precision.
func tickLabel(value, step, largest float64) string {
	if math.Abs(value) < step/2 {
		return "0"
	}
	if largest >= 1000 && largest < 10_000 && step >= 1 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return written(value, step, largest, false)
}

func written(value, step, largest float64, trim bool) string {
	power, suffix := 0.0, ""
	switch magnitude := math.Floor(math.Log10(largest) + 1e-9); {
	case magnitude >= 12 || magnitude < -2:
		power = math.Floor(math.Log10(math.Abs(value)) + 1e-9)
		suffix, trim = fmt.Sprintf("e%.0f", power), true
	case magnitude >= 3 && step >= math.Pow(10, magnitude-2.5):
		power = magnitude - math.Mod(magnitude, 3)
		suffix = []string{"k", "M", "G"}[int(power)/3-1]
	}
	decimals := max(0, int(math.Ceil(power-math.Log10(step)-1e-9)))
	digits := strconv.FormatFloat(value/math.Pow(10, power), 'f', decimals, 64)
	if trim && decimals > 0 {
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	return digits + suffix
}

// Clock writes whole seconds exactly, leaving out the units that are zero: 90 is 1m30s.
func Clock(seconds float64) string {
	label, left := "", int(math.Round(seconds))
	for i, unit := range []int{day, hour, minute, 1} {
		if left >= unit {
			label += fmt.Sprintf("%d%c", left/unit, "dhms"[i])
			left %= unit
		}
	}
	if label == "" {
		return "0"
	}
	return label
}
