package translate

import (
	"fmt"
	"slices"

	"anuvad/experiments/messages"
	"anuvad/tui/screen"
)

const (
	// The columns of source words are between these widths, the gap included.
	narrowestColumn, widestColumn = 5, 12
	// A column is cut no further than this, since a matrix can scroll and two letters name no word.
	legibleColumn = 7
	// faintWeight is the attention below which a cell shows no number.
	faintWeight = 0.05
)

// drawAttention gives each output word a row: its confidence, and where in the source it looked, in percent. A
// matrix too large for the canvas scrolls to the word in focus and to the source word that it looked at most.
func (m *Model) drawAttention(c *screen.Canvas) {
	shown, focus := m.focus().shown(), m.wordInFocus()
	wordWidth := 0
	for _, word := range shown.Words {
		wordWidth = max(wordWidth, c.Width(word.Text))
	}
	wordWidth = min(wordWidth, c.W/3)
	left := percentWidth + 2 + wordWidth + 1

	widths := columnWidths(c, shown.SourceWords, c.W-left)
	firstColumn := 0
	if attention := shown.Words[focus].Attention; len(attention) == len(widths) && len(widths) > 0 {
		strongest := slices.Index(attention, slices.Max(attention))
		for firstColumn < strongest && sum(widths[firstColumn:min(strongest+2, len(widths))]) > c.W-left {
			firstColumn++
		}
	}
	cells := func(y int, draw func(cell *screen.Canvas, source int)) {
		for source, x := firstColumn, left; source < len(widths) && x+widths[source] <= c.W; source++ {
			draw(c.Sub(x, y, widths[source], 1), source)
			x += widths[source]
		}
	}
	cells(0, func(cell *screen.Canvas, source int) {
		cell.Sub(1, 0, cell.W, 1).Centre(0, c.Theme.Muted, shown.SourceWords[source].Text)
	})

	if firstColumn > 0 {
		c.Set(left-1, 0, c.Theme.Accent, '‹')
	}
	if sum(widths[firstColumn:]) > c.W-left {
		c.Set(c.W-1, 0, c.Theme.Accent, '›')
	}

	firstRow := max(min(focus-(c.H-1)/2, len(shown.Words)-(c.H-1)), 0)
	for i, y := firstRow, 1; i < len(shown.Words) && y < c.H; i, y = i+1, y+1 {
		word, row := shown.Words[i], c.Sub(0, y, left-1, 1)
		if i == focus && m.mode != typing {
			row = row.Fill(c.Theme.Selected)
		}
		drawCandidate(row, word.Confidence, screen.Plain(c.Theme.Confidence(word.Confidence), word.Text))
		cells(y, func(cell *screen.Canvas, source int) {
			w := weight(word, source)
			if cell = cell.Fill(c.Theme.Heat(w)); w >= faintWeight {
				cell.Sub(1, 0, cell.W, 1).Centre(0, c.Theme.Heat(w), fmt.Sprintf("%.0f", 100*w))
			} else {
				cell.Set(cell.W/2, 0, c.Theme.Border, '·')
			}
		})
		c.Row(y).OnClick(func(int, int) { m.browse(m.answers.Cursor, i) })
	}
	c.OnWheel(func(notches int) { m.browse(m.answers.Cursor, m.wordInFocus()); m.moveWord(notches) })
}

// columnWidths gives each source word its own width, cutting the longest until all fit in room or none can be cut.
func columnWidths(c *screen.Canvas, words []messages.Word, room int) []int {
	widths := make([]int, len(words))
	for i, word := range words {
		widths[i] = max(c.Width(word.Text)+2, narrowestColumn)
	}
	for limit := widestColumn; limit >= legibleColumn; limit-- {
		for i := range widths {
			widths[i] = min(widths[i], limit)
		}
		if sum(widths) <= room {
			break
		}
	}
	return widths
}

func sum(numbers []int) (total int) {
	for _, n := range numbers {
		total += n
	}
	return total
}
