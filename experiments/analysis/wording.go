package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// MaxSystems is the most systems in a comparison: each has a letter.
const MaxSystems = 26

// Letter is the short name of the system at that place.
func Letter(system int) string { return string(rune('A' + system)) }

// FormatGain writes a difference of scores with its sign.
func FormatGain(gain float64) string { return fmt.Sprintf("%+.1f", gain) }

// FormatPercent writes a sentence's score in four characters.
func FormatPercent(score float64) string {
	if text := fmt.Sprintf("%4.1f", score); len(text) == 4 {
		return text
	}
	return " 100"
}

// FormatTags writes a photo's tags for a reader.
func FormatTags(tags []string) string { return cmp.Or(strings.Join(tags, ", "), "(none)") }

// Labels lists the systems by letter and name, as in "A vg-paper".
func (c *Comparison) Labels() []string {
	labels := c.Names()
	for s := range labels {
		labels[s] = Letter(s) + " " + labels[s]
	}
	return labels
}

func joinFilled(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
