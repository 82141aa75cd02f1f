package gallery

import (
	"image"
	"testing"

	"pgregory.net/rapid"

	"anuvad/experiments/photo"
	"anuvad/experiments/scenes"
	"anuvad/themes"
	"anuvad/tui/screen"
)

func TestItKeepsWhatIsInSightAndLetsTheRestGo(t *testing.T) {
	const fit = mostBytes / (4 * scenes.Side * scenes.Side)
	host, theme := &screen.Host{}, themes.BuiltIn("dark")
	g, reads := New(host), 0
	path := func(i int) string { return scenes.Path(1, 100_000+i) }
	show := func(from, to int) {
		for waiting := true; waiting; {
			c := screen.NewCanvas(1, 1, screen.Look{Theme: theme})
			for i := from; i < to; i++ {
				if _, err := g.Want(c, photo.Region{Path: path(i)}); err != nil {
					t.Fatal(err)
				}
			}
			requests := host.TakeRequests()
			if reads += len(requests); len(requests) > mostReading || reads > to {
				t.Fatalf("%d reads at once, and %d in all for %d photos", len(requests), reads, to)
			}
			for _, request := range requests {
				request.Work()()
			}
			waiting = len(requests) > 0
		}
	}
	show(0, 10)
	show(10, 20+fit)
	if g.Held(path(0)) == nil || g.Held(path(10)) == nil || g.Held(path(19+fit)) == nil {
		t.Error("photos went while there was room, or while they were in sight")
	}
	if show(20+fit, 21+fit); g.Held(path(0)) != nil || len(g.photos) != fit+1 {
		t.Errorf("it holds %d photos, and has room for %d out of sight", len(g.photos), fit)
	}
}

func TestAThumbnailHoldsItsWholeBoxAndOnlyThePhoto(t *testing.T) {
	bounds := image.Rect(0, 0, 500, 375)
	rapid.Check(t, func(t *rapid.T) {
		x, y := rapid.IntRange(0, 499).Draw(t, "x"), rapid.IntRange(0, 374).Draw(t, "y")
		box := image.Rect(x, y, rapid.IntRange(x+1, 500).Draw(t, "right"), rapid.IntRange(y+1, 375).Draw(t, "bottom"))
		shape := image.Pt(rapid.IntRange(1, 300).Draw(t, "w"), rapid.IntRange(1, 300).Draw(t, "h"))
		if crop := around(box, shape, bounds); !box.In(crop) || !crop.In(bounds) {
			t.Fatalf("%v is shown as %v", box, crop)
		}
	})
}
