package corpus

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"anuvad/experiments/indic"
)

// languages lists the language of each column of text, in order: from the header, or else from the column's script.
// Expected languages are preferred to those in the file's name.
func (t *table) languages(expected []string) ([]string, error) {
	candidates := slices.Concat(expected, languagesIn(t.path))
	var found []string
	for column, role := range t.roles {
		if !holdsText(role) || slices.Index(t.roles, role) < column {
			continue
		}
		language := role
		if role == sourceRole || role == targetRole {
			language = identify(t.sampleText(column), candidates)
		}
		found = append(found, language)
	}
	if len(found) == 2 && (found[0] == found[1] || slices.Contains(found, "")) {
		// The scripts do not settle it, as with English and German; a name like train.en-de.tsv does.
		if d, ok := directionIn(t.path); ok {
			return []string{d.From, d.To}, nil
		}
		if len(expected) == 2 {
			return expected, nil
		}
	} else if len(found) == 1 || !slices.Contains(found, "") {
		return found, nil
	}
	return nil, fmt.Errorf("%s: cannot tell the languages of its columns; add a first row that names them, like en and hi", t.path)
}

func (t *table) sampleText(column int) string {
	var text strings.Builder
	for _, r := range t.sample {
		if column < len(r.cells) {
			text.WriteString(r.cells[column] + "\n")
		}
	}
	return text.String()
}

// identify names the language of some text by its script, or gives "".
func identify(text string, candidates []string) string {
	script := indic.MainScript(text)
	for _, language := range slices.Concat(candidates, []string{devanagariLanguage(text)}, indic.Languages) {
		if own, known := indic.ScriptOf(language); known && own == script {
			return language
		}
	}
	return ""
}

// devanagariLanguage tells Hindi from Marathi by their commonest words.
func devanagariLanguage(text string) string {
	lead := 0
	for _, word := range strings.Fields(text) {
		switch strings.TrimRight(word, ".।,?") {
		case "है", "हैं", "के", "में", "और", "से":
			lead++
		case "आहे", "आहेत", "आणि", "नाही", "हे", "मध्ये":
			lead--
		}
	}
	if lead < 0 {
		return "mr"
	}
	return "hi"
}

var directionInName = regexp.MustCompile(`(?:^|[/._])([a-z]{2})-([a-z]{2})[._][^/]*$`)

func directionIn(path string) (Direction, bool) {
	parts := directionInName.FindStringSubmatch(strings.ToLower(path))
	if parts == nil {
		return Direction{}, false
	}
	return Direction{parts[1], parts[2]}, parts[1] != parts[2]
}

// pairings pairs English, or else the first language, with each of the others.
func pairings(languages []string) [][]string {
	if len(languages) < 2 {
		return nil
	}
	hub := max(slices.Index(languages, english), 0)
	var pairs [][]string
	for i, language := range languages {
		if i != hub {
			pairs = append(pairs, []string{languages[hub], language})
		}
	}
	return pairs
}
