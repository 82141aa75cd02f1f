package screen

import "strings"

// line is a stretch of a text's bytes.
type line struct {
	start, end int
	cut        bool // an ellipsis follows
}

// wrap breaks text at spaces, or between the clusters of a word that is wider than a line. It gives at least one line,
// and at most limit unless that is 0.
func wrap(text string, width float64, limit int, measure func(string) float64) []line {
	var lines []line
	for start := 0; ; {
		end := lineEnd(text, start, width, measure, true)
		next := len(text) - len(strings.TrimLeft(text[end:], " "))
		if next == len(text) {
			return append(lines, line{start: start, end: end})
		}
		if len(lines)+1 == limit {
			end = lineEnd(text, start, width-measure(ellipsis), measure, false)
			return append(lines, line{start: start, end: end, cut: true})
		}
		lines = append(lines, line{start: start, end: end})
		start = next
	}
}

// lineEnd finds how much of the text from start fits; at least a cluster always does.
func lineEnd(text string, start int, width float64, measure func(string) float64, wholeWords bool) int {
	// No line holds more bytes than this, so a huge word costs no more than a long one.
	reach := min(len(text), start+32*(int(max(width, 0))+2))
	end, used := start, 0.0
	for end < reach {
		wordEnd := end + 1 // a space counts as a word
		if text[end] != ' ' {
			word, _, _ := strings.Cut(text[end:reach], " ")
			wordEnd = end + len(word)
		}
		wide := measure(text[end:wordEnd])
		if used+wide > width {
			break
		}
		end, used = wordEnd, used+wide
	}
	if end == len(text) || wholeWords && end > start {
		return end
	}
	word := end
	for _, clusterEnd := range clusterEnds(text[word:reach], 2*int(max(width, 0))+1) {
		if end > start && used+measure(text[word:word+clusterEnd]) > width {
			break
		}
		end = word + clusterEnd
	}
	return end
}
