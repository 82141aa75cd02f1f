package chart

// Span is a stretch of an axis.
type Span struct{ From, To float64 }

// Width is the distance that the span covers.
func (s Span) Width() float64 { return s.To - s.From }

// Clamp returns the point of the span that is nearest to x.
func (s Span) Clamp(x float64) float64 { return min(max(x, s.From), s.To) }

// Contains reports whether x lies in the span, ends included.
func (s Span) Contains(x float64) bool { return s.From <= x && x <= s.To }

// Zoom multiplies the width by factor, holding the point about still, and stays inside limits.
func (s Span) Zoom(factor, about float64, limits Span) Span {
	return Span{about - (about-s.From)*factor, about + (s.To-about)*factor}.inside(limits)
}

// Reveal slides the span as little as it takes to contain x, staying inside limits.
func (s Span) Reveal(x float64, limits Span) Span {
	return s.shift(x - s.Clamp(x)).inside(limits)
}

func (s Span) shift(by float64) Span { return Span{s.From + by, s.To + by} }

func (s Span) inside(limits Span) Span {
	switch {
	case s.Width() >= limits.Width():
		return limits
	case s.From < limits.From:
		return Span{limits.From, limits.From + s.Width()}
	case s.To > limits.To:
		return Span{limits.To - s.Width(), limits.To}
	}
	return s
}

func (s Span) including(x float64) Span { return Span{min(s.From, x), max(s.To, x)} }
