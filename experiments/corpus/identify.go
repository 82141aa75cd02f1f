package corpus

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"anuvad/experiments/indic"
)

// languages lists the language of each column of text, in order: from the header, or else from the column's script
// and the pair that the file's name gives or the caller expects.
func (t *table) languages(expected []string) ([]string, error) {
	unclear := fmt.Errorf("%s: cannot tell the languages of its columns; %w", t.path, errUnnamedColumns)
	pair := expected
	if d, ok := directionIn(t.path); ok {
		pair = []string{d.From, d.To}
	}
	var found []string
	guessed := false
	for column, role := range t.roles {
		if !holdsText(role) || slices.Index(t.roles, role) < column {
			continue
		}
		if role == sourceRole || role == targetRole {
			text := t.sampleText(column)
			if len(t.roles) > 1 && (indic.MainScript(text) == "" || t.holdsIDs(column)) {
				return nil, unclear // numbers, not sentences
			}
			role, guessed = identify(text, slices.Concat(languagesIn(t.path), pair)), true
		}
		found = append(found, role)
	}
	if guessed && len(found) == 2 && len(pair) == 2 {
		found = reconcile(found, pair)
	}
	if len(found) > 1 && (slices.Contains(found, "") || found[0] == found[1]) {
		return nil, unclear
	}
	return found, nil
}

// reconcile settles by the expected pair what two columns' scripts cannot, as with German or Assamese.
func reconcile(found, pair []string) []string {
	if found[0] == found[1] {
		return pair
	}
	for side, language := range found {
		if i := slices.Index(pair, language); i >= 0 {
			if _, known := indic.ScriptOf(pair[1-i]); !known {
				found[1-side] = pair[1-i]
			}
		}
	}
	return found
}

var idInCell = regexp.MustCompile(`^\S*\d\S*$`)

func (t *table) holdsIDs(column int) bool {
	return t.mostRows(func(r record) bool { return column < len(r.cells) && idInCell.MatchString(r.cells[column]) })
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
	for word := range strings.FieldsSeq(text) {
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

var directionInName = regexp.MustCompile(`(?:^|[._-])([a-z]{2,3})-([a-z]{2,3})(?:[._]|$)`)

// longCodes are languages of India that have no two-letter code, and would pass for another that has their script.
var longCodes = []string{"awa", "bho", "brx", "doi", "kok", "mag", "mai", "mni", "sat"}

// directionIn finds a pair like en-as in the file's name, or else in its folder's.
func directionIn(path string) (Direction, bool) {
	isCode := func(code string) bool {
		_, ok := languageNamed(code, longCodes)
		return ok
	}
	for _, name := range []string{filepath.Base(path), filepath.Base(filepath.Dir(path))} {
		parts := directionInName.FindStringSubmatch(strings.ToLower(name))
		if parts != nil && parts[1] != parts[2] && isCode(parts[1]) && isCode(parts[2]) {
			return Direction{parts[1], parts[2]}, true
		}
	}
	return Direction{}, false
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
