package lineup

import (
	"anuvad/experiments/run"
	"anuvad/themes"
	"anuvad/tui/screen"
)

// StateStyle is how a run's state is written, on any screen.
func StateStyle(theme *themes.Theme, state run.State) themes.Style {
	switch state {
	case run.Running:
		return theme.Accent
	case run.Finished:
		return theme.Good
	case run.Stopped:
		return theme.Warning
	case run.Failed, run.Dead:
		return theme.Bad
	}
	return theme.Muted
}

// DrawProgress draws a bar across the canvas, of which a share is filled.
func DrawProgress(c *screen.Canvas, share float64, style themes.Style) {
	for x := range c.W {
		if float64(x+1) <= share*float64(c.W)+1e-9 {
			c.Set(x, 0, style, '━')
		} else {
			c.Set(x, 0, c.Theme.Border, '─')
		}
	}
}
