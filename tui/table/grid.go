package table

import (
	"slices"

	"anuvad/experiments/table"
	"anuvad/tui/screen"
)

// drawGrid draws the rows in sight under their headings, and returns how many lines that took.
func (m *Model) drawGrid(c *screen.Canvas) int {
	margin := m.sheet.Margin()
	blocks := m.sheet.Blocks(c.W-margin, c.Width)
	m.scrollDown(blocks, c.H)
	c.OnWheel(func(notches int) { m.moveTo(m.row + notches) })
	y, end := 0, m.top
	for _, block := range blocks {
		if block.End <= m.top || y+block.HeadingLines() >= c.H {
			continue
		}
		grid := c.Sub(margin, 0, c.W-margin, c.H)
		places := m.placesInSight(block, grid.W)
		drawHeading(grid.Below(y), block, places)
		if places[0].Column != block.Places[0].Column {
			c.Text(margin-2, y, c.Theme.Accent, "‹")
		}
		if block.Width(places) > grid.W {
			grid.Right(y, c.Theme.Accent, " ›")
		}
		if m.top > 0 && y == 0 {
			c.Text(0, block.HeadingLines()-1, c.Theme.Accent, "▲")
		}
		y += block.HeadingLines()
		for end = max(block.First, m.top); end < block.End && y < c.H; end, y = end+1, y+1 {
			m.drawRow(c.Row(y), margin, end, block, places)
		}
	}
	if m.page = max(end-m.top, 1); end < len(m.sheet.Rows) {
		c.Text(margin-2, y-1, c.Theme.Accent, "▼")
	}
	return y
}

// scrollDown keeps the cursor in sight, and the grid full.
func (m *Model) scrollDown(blocks []table.Block, height int) {
	lines := func(top, last int) int {
		lines := last - top + 1
		for _, block := range blocks {
			if block.End > top && block.First <= last {
				lines += block.HeadingLines()
			}
		}
		return lines
	}
	for m.top = min(m.top, m.row); m.top < m.row && lines(m.top, m.row) > height; {
		m.top++
	}
	for m.top > 0 && lines(m.top-1, len(m.sheet.Rows)-1) <= height {
		m.top--
	}
}

// placesInSight drops places from the left of the cursor's block until the cursor's fits.
func (m *Model) placesInSight(block table.Block, width int) []table.Place {
	at := slices.IndexFunc(block.Places, func(p table.Place) bool { return p.Column == m.column })
	if m.row < block.First || m.row >= block.End || block.Width(block.Places) <= width {
		return block.Places
	}
	for m.left = min(m.left, at); m.left < at && block.Width(block.Places[m.left:at+1]) > width; {
		m.left++
	}
	return block.Places[m.left:]
}

func drawHeading(c *screen.Canvas, block table.Block, places []table.Place) {
	x, leaves := 0, block.HeadingLines()-block.LeafLines
	for i, place := range places {
		if place.Group != "" && (i == 0 || place.Span > 0) { // the first may have lost the start of its group
			end := i + 1
			for end < len(places) && places[end].Span == 0 {
				end++
			}
			group := c.Sub(x, 0, block.Width(places[i:end]), 1)
			group.Rule(0, "")
			group.Set(group.Text(0, 0, c.Theme.Heading, place.Group), 0, c.Theme.Text, ' ')
		}
		for n, line := range place.Leaf {
			c.Text(x, leaves+n, c.Theme.Muted, line)
		}
		x += place.Width + block.Gap
	}
}

func (m *Model) drawRow(c *screen.Canvas, x, i int, block table.Block, places []table.Place) {
	row, label := m.sheet.Rows[i], c.Theme.Text
	if i == m.row {
		label = c.Theme.Accent
	}
	c.Text(0, 0, label, row.Direction)
	c.OnClick(func(int, int) { m.moveTo(i) })
	for _, place := range places {
		entry, box := row.Entries[place.Column], c.Sub(x, 0, place.Width, 1)
		if entry.Text != "" {
			spans, aside := entrySpans(c, entry), screen.Span{Text: entry.Aside(), Style: c.Theme.Muted}
			inFocus := i == m.row && place.Column == m.column
			if inFocus {
				c.Set(x-1, 0, c.Theme.Accent, '›')
			}
			if entry.Cell != nil && m.mark == (mark{row.Direction, entry.Cell.System}) {
				box = box.Fill(c.Theme.Match) // on which the entry's own colours could not be read
				spans, aside = []screen.Span{{Text: entry.Text + entry.Suffix()}}, screen.Span{Text: aside.Text}
			} else if inFocus {
				box = box.Fill(c.Theme.Selected)
			}
			box.Spans(place.Indent(entry, c.Width), 0, spans...)
			box.Spans(place.Aside, 0, aside)
			box.OnClick(func(int, int) { m.click(i, place.Column) })
		}
		x += place.Width + block.Gap
	}
}

func (m *Model) click(row, column int) {
	if m.ready() && row == m.row && column == m.column {
		m.openSentences()
		return
	}
	m.column = column
	m.moveTo(row)
}
