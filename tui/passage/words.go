package passage

import (
	"strings"

	"anuvad/experiments/analysis"
	"anuvad/themes"
	"anuvad/tui/screen"
)

// Spans colours the words of a text that differ, and lays a style over those that were searched for.
func Spans(theme *themes.Theme, text analysis.Text, found themes.Style) []screen.Span {
	if strings.TrimSpace(text.Text) == "" {
		return screen.Plain(theme.Muted, "(empty)")
	}
	spans := make([]screen.Span, len(text.Pieces))
	for i, piece := range text.Pieces {
		spans[i] = screen.Span{Text: piece.Text, Style: kindStyle(theme, piece.Kind)}
		if piece.Found {
			spans[i].Style = found.Over(spans[i].Style)
		}
	}
	return spans
}

func kindStyle(theme *themes.Theme, kind analysis.Kind) themes.Style {
	switch kind {
	case analysis.Missing:
		return theme.Missing
	case analysis.Extra:
		return theme.Extra
	case analysis.Unique:
		return theme.Unique
	}
	return themes.Style{}
}
