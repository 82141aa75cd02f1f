package curvefile

import (
	"fmt"
	"image/color"
	"io"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"anuvad/experiments/printable"
)

// Figure says which charts to draw, and how.
type Figure struct {
	Charts    []string // of Charts
	By        string   // one of Axes
	Direction string   // of BLEU; if empty, the mean over all
	Colours   []color.Color
}

const (
	chartWidth, chartHeight = 4.5 * vg.Inch, 3 * vg.Inch
	margin, textSize        = vg.Length(8), vg.Length(10)
	rowHeight               = 1.4 * textSize
)

var sans = font.Font{Typeface: "Liberation", Variant: "Sans", Size: textSize}

// WriteSVG draws the charts two abreast, with a line for each curve, over a legend.
func (f Figure) WriteSVG(w io.Writer, curves []Curve) error {
	if err := f.check(curves); err != nil {
		return err
	}
	across := min(len(f.Charts), 2)
	plots := make([][]*plot.Plot, (len(f.Charts)+across-1)/across)
	for i, name := range f.Charts {
		if i%across == 0 {
			plots[i/across] = make([]*plot.Plot, across)
		}
		plots[i/across][i%across] = f.plot(chartNamed(name), curves)
	}
	legend, entries := f.legend(curves)
	width, foot := vg.Length(across)*chartWidth, vg.Length(entries)*rowHeight+2*margin
	width = max(width, legend.Rectangle(draw.Canvas{}).Size().X+2*margin)
	svg := vgsvg.New(width, vg.Length(len(plots))*chartHeight+foot)
	page := draw.New(svg)
	page.SetColor(color.White)
	page.Fill(page.Path())
	page = draw.Crop(page, margin, -margin, margin, -margin)
	places := plot.Align(plots, draw.Tiles{Rows: len(plots), Cols: across, PadX: 2 * margin, PadY: 2 * margin}, draw.Crop(page, 0, 0, foot-margin, 0))
	for i := range f.Charts {
		plots[i/across][i%across].Draw(places[i/across][i%across])
	}
	legend.Draw(page)
	var text strings.Builder
	if _, err := svg.WriteTo(&text); err != nil {
		return err
	}
	// plot names one font, and a browser that lacks it would use a serif. These have the same widths.
	const family = `style="font-family:Liberation Sans`
	_, err := strings.NewReplacer(family, family+",Arial,Helvetica,sans-serif").WriteString(w, text.String())
	return err
}

func (f Figure) check(curves []Curve) error {
	choose := func(what, given string, choices []string) error {
		if slices.Contains(choices, given) {
			return nil
		}
		return fmt.Errorf("there is no %s %q: choose from %s", what, given, strings.Join(choices, ", "))
	}
	if len(f.Charts) == 0 {
		return choose("chart", "", Charts())
	}
	for _, name := range f.Charts {
		if err := choose("chart", name, Charts()); err != nil {
			return err
		}
	}
	if directions := directionsOf(curves...); f.Direction != "" && len(directions) > 0 {
		if err := choose("direction", f.Direction, directions); err != nil {
			return err
		}
	}
	return choose("axis", f.By, Axes)
}

// style is dashed once the colours have run out.
func (f Figure) style(curve int) draw.LineStyle {
	return draw.LineStyle{Color: f.Colours[curve%len(f.Colours)], Width: 1.4, Dashes: plotutil.Dashes(curve / len(f.Colours))}
}

func (f Figure) legend(curves []Curve) (legend plot.Legend, entries int) {
	legend = plot.NewLegend()
	legend.Left, legend.TextStyle.Font, legend.YPosition = true, sans, draw.PosCenter
	legend.Padding = rowHeight - legend.TextStyle.Height("x")
	for i, c := range curves {
		legend.Add(xmlText(c.Name), &plotter.Line{LineStyle: f.style(i)})
	}
	legend.Add("best checkpoint", &plotter.Scatter{GlyphStyle: bestMark(color.Black)})
	notices := Notices(curves)
	for _, notice := range notices {
		legend.Add(xmlText(notice))
	}
	return legend, len(curves) + 1 + len(notices)
}

// xmlText also replaces the two characters that XML forbids and a terminal does not mind.
func xmlText(text string) string {
	return strings.NewReplacer("\ufffe", "\ufffd", "\uffff", "\ufffd").Replace(printable.Line(text))
}
