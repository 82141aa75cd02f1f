package graphics

import "testing"

// Pictures are sized by these answers, so none may give a size that cannot be drawn.
func FuzzTerminalAnswers(f *testing.F) {
	f.Add("\x1b]11;rgb:ffff/ffff/ffff\x1b\\\x1bP>|foot(1.2)\x1b\\\x1b[6;17;8t\x1b[4;408;640t\x1b[?2;0;800;600S\x1b[?1;0;16S\x1b_Gi=31;OK\x1b\\\x1b[?63;4c", "")
	f.Add("\x1b[?1;2;4c", "256,sixel|xterm foot|10|20|77 1|on|3.6")
	f.Fuzz(func(t *testing.T, answers, tmux string) {
		c := hearing(answers)
		if tmux != "" {
			c.Tmux = parseClient(tmux)
		}
		cell, _ := c.Cell()
		largest, colours := c.SixelLimits()
		if min(cell.X, cell.Y, largest.X, largest.Y) < 1 || cell.X*cell.Y > 80_000 || colours < 2 || colours > 255 || c.MostPictures() < 0 {
			t.Fatalf("%s: at most %v in %d colours", c.Pictures(), largest, colours)
		}
	})
}
