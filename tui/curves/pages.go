package curves

import (
	"fmt"
	"math"
	"slices"

	"anuvad/tui/screen"
)

// page is what fills the screen below the figures.
type page int

const (
	overviewPage page = iota
	perplexityPage
	bleuPage
	directionsPage
	lossPage
	lengthPage
	ratePage
	speedPage
	memoryPage
	samplesPage
	pageCount
)

var pageNames = [pageCount]string{
	"Overview", "Perplexity", "BLEU", "Directions", "Loss", "Length", "Rate", "Speed", "Memory", "Samples",
}

var pageMeasures = [pageCount]measure{
	perplexityPage: devPerplexity, bleuPage: bleu, lossPage: lossPerChar, lengthPage: lengthRatio,
	ratePage: learningRate, speedPage: speed, memoryPage: memory,
}

const (
	// roomy is the height from which there are blank rows between the parts, and a second row of charts.
	roomy = 30
	// A direction's chart is at least this large.
	tileWidth, tileHeight = 24, 7
	gap                   = 2
)

func (m *Model) pages() []page {
	var pages []page
	for p := range pageCount {
		if p != directionsPage || m.page == p || len(m.lineup.Directions()) > 1 {
			pages = append(pages, p)
		}
	}
	return pages
}

func (m *Model) turn(by int) {
	pages := m.pages()
	m.page = pages[(slices.Index(pages, m.page)+by+len(pages))%len(pages)]
}

// drawPages names the pages, and on the right says how the charts are set.
func (m *Model) drawPages(c *screen.Canvas) {
	setting := "by " + m.axis.String()
	if m.zoomed() {
		setting += ", zoomed"
	}
	if m.smoothing != 0 {
		setting += ", " + smoothings[m.smoothing].name
	}
	c.Right(0, c.Theme.Muted, setting)
	c = c.Sub(0, 0, c.W-len(setting)-1, 1)

	pages := m.pages()
	widthThrough := func(first int) (width int) {
		for _, p := range pages[first : slices.Index(pages, m.page)+1] {
			width += len(pageNames[p]) + 2
		}
		return width
	}
	first := 0
	for pages[first] != m.page && widthThrough(first) >= c.W {
		first++
	}
	x := 0
	for _, p := range pages[first:] {
		style, name := c.Theme.Muted, " "+pageNames[p]+" "
		if p == m.page {
			style = c.Theme.Heading.Over(c.Theme.Selected)
		}
		c.Sub(x, 0, len(name), 1).OnClick(func(int, int) { m.page = p })
		x = c.Text(x, 0, style, name)
	}
}

func (m *Model) drawPage(c *screen.Canvas) {
	if !slices.ContainsFunc(m.curves, func(c *curve) bool { return c.end(byStep) > 0 }) {
		m.drawWaiting(c)
		return
	}
	switch m.page {
	case overviewPage:
		m.drawOverview(c)
	case directionsPage:
		m.drawDirections(c)
	case samplesPage:
		m.drawSample(c)
	default:
		m.drawPanel(c, pageMeasures[m.page], m.direction)
	}
}

func (m *Model) drawWaiting(c *screen.Canvas) {
	own := m.focus().own()
	if !own.caughtUp {
		return
	}
	var notes []string
	for _, mark := range own.events.Marks[max(len(own.events.Marks)-4, 0):] {
		if mark.Message != "" {
			notes = append(notes, mark.Message)
		}
	}
	if m.focus().Status.State.Active() {
		c.Notice("Waiting for the first training step", notes...)
	} else {
		c.Notice("This run has not trained", notes...)
	}
}

// drawOverview gives most of the room to perplexity and BLEU, and the rest to the machine and a dev sentence.
func (m *Model) drawOverview(c *screen.Canvas) {
	sample, machine := 0, 0
	if c.H >= 15 {
		sample = min(max(c.H/5, 4), 8)
	}
	if c.H >= 24 {
		machine = max(c.H/5, 6)
	}
	main := c.H - sample - machine
	m.drawAcross(c.Sub(0, 0, c.W, main), devPerplexity, bleu)
	m.drawAcross(c.Sub(0, main, c.W, machine), speed, memory, learningRate)
	m.drawSample(c.Below(main + machine))
}

func (m *Model) drawAcross(c *screen.Canvas, measures ...measure) {
	for i, measure := range measures {
		m.drawPanel(column(c, i, len(measures)), measure, m.direction)
	}
}

// column is the i-th of n equal parts, side by side.
func column(c *screen.Canvas, i, n int) *screen.Canvas {
	from, to := i*(c.W+gap)/n, (i+1)*(c.W+gap)/n-gap
	return c.Sub(from, 0, to-from, c.H)
}

// drawDirections gives each direction a chart, so that a colour still means a run. When they do not all fit, it
// shows those around the chosen one.
func (m *Model) drawDirections(c *screen.Canvas) {
	directions := m.lineup.Directions()
	mostAcross := max((c.W+gap)/(tileWidth+gap), 1)
	if all := len(directions); all > mostAcross*(c.H/tileHeight) {
		room := mostAcross * max((c.H-1)/tileHeight, 1)
		first := max(slices.Index(directions, m.direction), 0) / room * room
		directions = directions[first:min(first+room, all)]
		c.Text(0, c.H-1, c.Theme.Muted, fmt.Sprintf("%d to %d of %d directions; d goes to another", first+1, first+len(directions), all))
		c = c.Sub(0, 0, c.W, c.H-1)
	}
	across := min(int(math.Ceil(math.Sqrt(float64(len(directions))))), mostAcross)
	for across < mostAcross && (len(directions)+across-1)/max(across, 1)*tileHeight > c.H {
		across++
	}
	for i, direction := range directions {
		height := c.H / ((len(directions) + across - 1) / across)
		m.drawPanel(column(c.Sub(0, i/across*height, c.W, height), i%across, across), bleu, direction)
	}
}
