package analysis

import (
	"fmt"

	"anuvad/experiments/photo"
)

// readRegions takes the regions of the first run that has them. Text can be compared without, so a fault is a notice.
func (c *Comparison) readRegions(in *inputs) {
	for _, r := range in.runs {
		if r == nil {
			continue
		}
		regions, err := r.ReadRegions(in.split, in.direction)
		switch {
		case err != nil:
			c.notice(err.Error())
		case len(regions) == c.Len():
			c.regions = regions
			return
		case regions != nil:
			c.notice(fmt.Sprintf("%s has %d regions for %d sentences, so they are left out", r.Name, len(regions), c.Len()))
		}
	}
}

// HasRegions reports whether the sentences describe regions of photos, whether or not the photos were found.
func (c *Comparison) HasRegions() bool { return c.regions != nil }

// Region is what sentence i describes. It has no path if there is no photo.
func (c *Comparison) Region(i int) photo.Region {
	if !c.HasRegions() {
		return photo.Region{}
	}
	return c.regions[i]
}

// Photos counts the sentences whose photo was found.
func (c *Comparison) Photos() int { return photo.Found(c.regions) }
