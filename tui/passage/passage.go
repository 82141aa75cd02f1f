// Package passage shows the texts of one sentence, for the screens that set outputs against a reference.
package passage

import "anuvad/tui/screen"

// Passage is texts one above the other, with all figures on their left: nothing may stand to the right of Indic text.
type Passage []screen.Sentence

// Cut shows no more than that many lines of each text.
func (p Passage) Cut(lines int) Passage {
	for i := range p {
		p[i].MaxLines, p[i].Selected, p[i].Large = lines, false, false
	}
	return p
}

// Focus shows the passage as fully as rows allow: large if it takes no more than largeRows, then romanised too,
// then whole, then cut.
func (p Passage) Focus(c *screen.Canvas, rows, largeRows int) Passage {
	p.Cut(max(rows, 1))
	for _, try := range []struct {
		large bool
		rows  int
	}{{true, largeRows}, {false, rows}} {
		for i := range p {
			p[i].Selected, p[i].Large = true, try.large
		}
		if p.Height(c) <= try.rows {
			return p
		}
	}
	if p.Cut(max(rows, 1)).Height(c) <= rows {
		return p
	}
	return p.Cut(max(rows/len(p), 1))
}

// Height is how many rows Draw would take.
func (p Passage) Height(c *screen.Canvas) (rows int) {
	for _, sentence := range p {
		rows += c.SentenceHeight(sentence)
	}
	return rows
}

// Draw draws the texts that are in sight, and returns the rows that those take.
func (p Passage) Draw(c *screen.Canvas) (rows int) {
	for _, sentence := range p {
		if rows < c.H {
			rows += c.Sentence(rows, sentence)
		}
	}
	return rows
}
