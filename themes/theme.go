// Package themes is the only place that names a colour. Screens ask a Theme for a role.
package themes

// Theme gives a style to every role on the screen.
type Theme struct {
	Name string `toml:"-"`
	Dark bool   `toml:"dark"`
	// KeepBackground leaves the terminal's own background in place of Text's, if it is as dark or as light as the theme.
	KeepBackground bool `toml:"keep_background"`

	Text     Style `toml:"text"`     // ordinary text, on the screen's background
	Muted    Style `toml:"muted"`    // labels, units, hints
	Heading  Style `toml:"heading"`  // titles and column heads
	Accent   Style `toml:"accent"`   // keys, marks, whatever is live
	Border   Style `toml:"border"`   // rules and axes
	Bar      Style `toml:"bar"`      // the tab bar and dialogs
	Selected Style `toml:"selected"` // the row or cell under the cursor
	Cursor   Style `toml:"cursor"`   // the caret, or the one word in focus
	Match    Style `toml:"match"`    // search hits
	Best     Style `toml:"best"`     // the best of a row, the best checkpoint
	Good     Style `toml:"good"`     // finished, a gain
	Warning  Style `toml:"warning"`  // stopped, doubtful
	Bad      Style `toml:"bad"`      // failed, a loss, NaN
	Box      Style `toml:"box"`      // a region's outline on a photo, edged with the background colour

	// The words of an output against its reference.
	Missing Style `toml:"missing"` // in the reference, not in the output
	Extra   Style `toml:"extra"`   // in the output, not in the reference
	Unique  Style `toml:"unique"`  // right in this output alone

	SeriesStyles     []Style `toml:"series"`
	ConfidenceStyles []Style `toml:"confidence"` // from unsure to sure
	HeatStyles       []Style `toml:"heat"`       // from no weight to all of it
}

// Series is the style of the i-th curve or system. The styles repeat when they run out.
func (t *Theme) Series(i int) Style { return t.SeriesStyles[uint(i)%uint(len(t.SeriesStyles))] }

// Confidence is the style of a word that the model gave this probability.
func (t *Theme) Confidence(probability float64) Style {
	return onScale(t.ConfidenceStyles, probability)
}

// Heat is the style, mainly a background, of a weight between 0 and 1, such as attention.
func (t *Theme) Heat(weight float64) Style { return onScale(t.HeatStyles, weight) }

// Colourless reports that series can be told apart only by their marks.
func (t *Theme) Colourless() bool { return t.Series(0).Fg.A == 0 }

func onScale(scale []Style, share float64) Style {
	if !(share > 0) { // NaN too
		return scale[0]
	}
	return scale[min(int(min(share, 1)*float64(len(scale))), len(scale)-1)]
}
