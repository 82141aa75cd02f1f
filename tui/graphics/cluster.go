package graphics

import (
	"cmp"
	"slices"
)

type rgb struct{ r, g, b uint8 }

// distance is a squared difference, weighted roughly as the eye does.
func distance(a, b rgb) int {
	red, green, blue := int(a.r)-int(b.r), int(a.g)-int(b.g), int(a.b)-int(b.b)
	return 3*red*red + 4*green*green + 2*blue*blue
}

// nearest is the place among some colours of the one most like c.
func nearest(among []rgb, c rgb) (best int) {
	least := distance(among[0], c)
	for i := 1; i < len(among); i++ {
		if d := distance(among[i], c); d < least {
			best, least = i, d
		}
	}
	return best
}

// cluster is colours that one may stand for.
type cluster struct {
	members []rgb
	mean    rgb
	loss    int // the members' distances from the mean, summed
	widest  rgb // 0xff in the channel in which they differ most
}

func newCluster(members []rgb) cluster {
	var r, g, b, rr, gg, bb int
	for _, c := range members {
		red, green, blue := int(c.r), int(c.g), int(c.b)
		r, g, b, rr, gg, bb = r+red, g+green, b+blue, rr+red*red, gg+green*green, bb+blue*blue
	}
	n := max(len(members), 1)
	rr, gg, bb = 3*(rr-r*r/n), 4*(gg-g*g/n), 2*(bb-b*b/n)
	c := cluster{members: members, mean: rgb{uint8(r / n), uint8(g / n), uint8(b / n)}, loss: rr + gg + bb}
	switch max(rr, gg, bb) {
	case gg:
		c.widest.g = 0xff
	case rr:
		c.widest.r = 0xff
	default:
		c.widest.b = 0xff
	}
	return c
}

// halve cuts a cluster at its mean, across its widest channel. If it has any loss, neither half is empty.
func (c cluster) halve() (low, high cluster) {
	level := func(of rgb) uint8 { return of.r&c.widest.r | of.g&c.widest.g | of.b&c.widest.b }
	n, middle := 0, level(c.mean)
	for i, member := range c.members {
		c.members[i], c.members[n] = c.members[n], member
		if level(member) <= middle {
			n++
		}
	}
	return newCluster(c.members[:n]), newCluster(c.members[n:])
}

// choosePalette finds up to n colours to stand for the given ones, which it reorders.
func choosePalette(colours []rgb, n int) (palette []rgb) {
	clusters := []cluster{newCluster(colours)}
	for len(clusters) < n {
		worst := 0
		for i := range clusters {
			if clusters[i].loss > clusters[worst].loss {
				worst = i
			}
		}
		if clusters[worst].loss == 0 {
			break
		}
		low, high := clusters[worst].halve()
		clusters[worst] = low
		clusters = append(clusters, high)
	}
	// The commonest get the shortest numbers.
	slices.SortStableFunc(clusters, func(a, b cluster) int { return cmp.Compare(len(b.members), len(a.members)) })
	for _, c := range clusters {
		palette = append(palette, c.mean)
	}
	return palette
}
