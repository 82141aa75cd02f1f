package curvefile

import (
	"cmp"
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"
)

// A chart is one page of the Curves screen.
type chart struct {
	name, title string
	measure     measure
	fromZero    bool
}

var charts = []chart{
	{"perplexity", "Perplexity on dev and, paler, in training", devPerplexity, false},
	{"bleu", "Dev BLEU", meanBLEU, true},
	{"loss", "Dev loss per character", lossPerChar, false},
	{"length", "Length of the dev output over the references'", lengthRatio, false},
	{"rate", "Learning rate", learningRate, true},
	{"speed", "Target subwords a second", speed, true},
	{"memory", "Memory in MB", memory, true},
}

// Charts names what a Figure can draw.
func Charts() (names []string) {
	for _, c := range charts {
		names = append(names, c.name)
	}
	return names
}

func chartNamed(name string) chart { return charts[slices.Index(Charts(), name)] }

// Axes names what charts can run along.
var Axes = []string{"epoch", "step", "minute"}

func (f Figure) plot(c chart, curves []Curve) *plot.Plot {
	if c.name == "bleu" && f.Direction != "" {
		c.title, c.measure = c.title+", "+xmlText(f.Direction), bleuIn(f.Direction)
	}
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Title.Padding = c.title, f.By, margin
	p.Title.TextStyle.Font, p.X.Label.TextStyle.Font, p.X.Tick.Label.Font, p.Y.Tick.Label.Font = sans, sans, sans, sans
	p.X.Min, p.X.Padding, p.Y.Padding = 0, 0, 0
	p.X.Tick.Marker, p.Y.Tick.Marker = plot.TickerFunc(roundTicks), plot.TickerFunc(roundTicks)
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = nil, color.Gray{Y: 0xc8}
	p.Add(grid)
	for i, curve := range curves {
		style := f.style(i)
		points, best := f.points(curve, c.measure)
		addLine(p, points, style)
		if best != nil {
			p.Add(&plotter.Scatter{XYs: best, GlyphStyle: bestMark(style.Color)})
		}
	}
	if c.name == "perplexity" {
		f.addTraining(p, curves)
	} else if c.fromZero {
		p.Y.Min, p.Y.Max = 0, p.Y.Max*1.05
	}
	return p
}

// addTraining lets the steep start of training leave the top of the chart, where it would flatten dev's curve.
func (f Figure) addTraining(p *plot.Plot, curves []Curve) {
	top := p.Y.Max
	for i, curve := range curves {
		style := f.style(i)
		pale := color.NRGBAModel.Convert(style.Color).(color.NRGBA)
		pale.A = 0x60
		style.Color, style.Width = pale, style.Width/2
		points, _ := f.points(curve, trainPerplexity)
		addLine(p, points, style)
	}
	if top > p.Y.Min {
		p.Y.Max = top
	}
	if p.Y.Min > 0 && p.Y.Min <= p.Y.Max {
		p.Y.Min, p.Y.Max = p.Y.Min/1.1, p.Y.Max*1.1
		p.Y.Scale, p.Y.Tick.Marker = plot.LogScale{}, plot.TickerFunc(logTicks)
	}
}

func addLine(p *plot.Plot, points plotter.XYs, style draw.LineStyle) {
	if len(points) == 1 {
		p.Add(&plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: style.Color, Radius: style.Width, Shape: draw.CircleGlyph{}}})
	} else if len(points) > 1 {
		p.Add(&plotter.Line{XYs: points, LineStyle: style})
	}
}

func bestMark(colour color.Color) draw.GlyphStyle {
	return draw.GlyphStyle{Color: colour, Radius: 3, Shape: draw.CircleGlyph{}}
}

func (f Figure) points(c Curve, m measure) (points, best plotter.XYs) {
	axis := slices.Index(Axes, f.By)
	for at := range c.moments {
		if value, measured := m.of(at); measured {
			point := plotter.XY{X: [...]float64{at.Epoch, float64(at.Step), at.Elapsed / 60}[axis], Y: value}
			if points = append(points, point); at.best {
				best = plotter.XYs{point}
			}
		}
	}
	return thin(points), best
}

// thin keeps the lowest and the highest point of each stretch, so that the file stays small and a spike still shows.
func thin(points plotter.XYs) (kept plotter.XYs) {
	const stretches = 500
	if len(points) <= 2*stretches {
		return points
	}
	byValue := func(a, b plotter.XY) int { return cmp.Compare(a.Y, b.Y) }
	for stretch := range slices.Chunk(points, len(points)/stretches+1) {
		first, second := slices.MinFunc(stretch, byValue), slices.MaxFunc(stretch, byValue)
		if first.X > second.X {
			first, second = second, first
		}
		kept = append(kept, first, second)
	}
	return append(kept, points[len(points)-1])
}
