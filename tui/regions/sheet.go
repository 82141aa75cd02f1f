package regions

import (
	"fmt"
	"image"
	"strings"

	"anuvad/experiments/analysis"
	"anuvad/tui/screen"
)

func (m *Model) sheetKeys() []screen.Key {
	leave := []string{"enter", "s"}
	if m.rows.query.Search == "" { // or esc clears that
		leave = append(leave, "esc")
	}
	return append([]screen.Key{
		screen.Hint("open", m.enter(stepping), leave...),
		screen.Bind("next", m.step(1), "right", "l"),
		screen.Bind("previous", m.step(-1), "left", "h"),
		screen.Bind("down", m.step(m.sheet.X), "down", "j"),
		screen.Bind("up", m.step(-m.sheet.X), "up", "k"),
	}, m.pageKeys(m.sheet.X*m.sheet.Y)...)
}

// sheetGrid gives the columns and rows of the smallest tiles of which the terminal can show a page.
func sheetGrid(c *screen.Canvas) image.Point {
	const mostTiles = 24
	most := mostTiles
	if c.MostPictures > 0 {
		most = min(most, c.MostPictures)
	}
	for height := 6; ; height++ {
		if grid := image.Pt(max(c.W/(3*height+1), 1), max(c.H/height, 1)); grid.X*grid.Y <= most {
			return grid
		}
	}
}

// drawSheet turns whole pages and marks only a label, so that moving within a page sends no picture.
func (m *Model) drawSheet(c *screen.Canvas) {
	list, selection := &m.rows.list, m.rows.selection
	c = c.Sub(1, 0, c.W-1, c.H)
	m.sheet = sheetGrid(c)
	c.OnWheel(func(notches int) { list.Move(notches * m.sheet.X) })
	page, w, h := m.sheet.X*m.sheet.Y, c.W/m.sheet.X, c.H/m.sheet.Y
	first := list.Cursor / page * page
	for k, i := range selection.Sentences[first:min(first+page, len(selection.Sentences))] {
		tile := c.Sub(k%m.sheet.X*w, k/m.sheet.X*h, w-1, h)
		tile.OnClick(func(int, int) {
			if first+k == list.Cursor {
				m.mode = stepping
			}
			list.Move(first + k - list.Cursor)
		})
		m.gallery.Thumbnail(tile.Sub(0, 0, tile.W, h-1), selection.Region(i))
		label := tile.Row(h - 1)
		if first+k == list.Cursor {
			label = label.Fill(c.Theme.Cursor)
		}
		sentence := selection.Sentence(i)
		figure := screen.Span{Text: fmt.Sprintf("#%d ", sentence.Line)}
		if chrF := sentence.Outputs[selection.System].ChrF; chrF != nil {
			figure.Text = analysis.FormatPercent(*chrF) + " "
		}
		if first+k != list.Cursor {
			figure.Style = c.Theme.Muted
		}
		label.Spans(0, 0, figure, screen.Span{Text: english(sentence, selection.Direction)})
	}
}

// english is the side of a row that needs no picture to be read.
func english(sentence analysis.Sentence, direction string) string {
	if strings.HasSuffix(direction, "-en") && len(sentence.References) > 0 {
		return sentence.References[0].Text
	}
	return sentence.Source.Text
}
