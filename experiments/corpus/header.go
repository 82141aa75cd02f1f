package corpus

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/language"

	"anuvad/experiments/indic"
)

// A role is what a column holds: a language's code, one of these, or "" for something that is not read.
// The brackets keep them apart from any code.
const (
	sourceRole    = "(source)"
	targetRole    = "(target)"
	imageRole     = "(image)"
	serialRole    = "(serial)"
	splitRole     = "(split)"
	tagsRole      = "(tags)"
	syntheticRole = "(synthetic)"
)

var boxRoles = [...]string{"(x)", "(y)", "(width)", "(height)"}

var columnNames = map[string]string{
	"source": sourceRole, "src": sourceRole, "input": sourceRole,
	"target": targetRole, "tgt": targetRole, "trg": targetRole, "translation": targetRole, "reference": targetRole, "ref": targetRole,
	"image": imageRole, "imageid": imageRole, "imageidx": imageRole, "img": imageRole, "imgid": imageRole,
	"x": boxRoles[0], "y": boxRoles[1], "width": boxRoles[2], "w": boxRoles[2], "height": boxRoles[3], "h": boxRoles[3],
	"split": splitRole, "set": splitRole, "subset": splitRole, "partition": splitRole,
	"tags": tagsRole, "objtags": tagsRole, "objecttags": tagsRole, "objects": tagsRole,
	"synthetic": syntheticRole,
	"index":     serialRole, "id": serialRole, "no": serialRole, // far more often than Indonesian or Norwegian
}

// words splits a file or column name into its runs of letters, in lower case.
func words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) })
}

// languageNamed recognises the languages that the caller expects, the built-in ones by code or name, and ISO 639-1 codes.
func languageNamed(name string, expected []string) (string, bool) {
	if i := slices.IndexFunc(expected, func(code string) bool { return strings.EqualFold(code, name) }); i >= 0 {
		return expected[i], true
	}
	if code, ok := indic.Code(name); ok {
		return code, true
	}
	if len(name) != 2 {
		return "", false
	}
	_, err := language.ParseBase(name)
	return strings.ToLower(name), err == nil
}

// roleOf reads a column name such as "hi", "English Text", "Target (Hindi)", "ref2" or "image_id".
func roleOf(cell string, expected []string) string {
	cell = strings.Trim(cell, "\" \u00a0")
	if slices.Contains(expected, cell) {
		return cell
	}
	parts := slices.DeleteFunc(words(cell), isFiller)
	name := strings.Join(parts, "")
	if role, ok := columnNames[name]; ok {
		return role
	}
	side := func(word string) bool { return holdsText(columnNames[word]) }
	if code, ok := indic.Code(strings.Join(slices.DeleteFunc(parts, side), "")); ok {
		return code
	}
	if code, ok := languageNamed(name, expected); ok {
		return code
	}
	return ""
}

func isFiller(word string) bool { return word == "text" || word == "sentence" || word == "caption" }

func onlyFillers(cell string) bool { return len(words(cell)) == 1 && isFiller(words(cell)[0]) }

func holdsText(role string) bool {
	return role == sourceRole || role == targetRole || role != "" && role[0] != '('
}

// headerRoles returns the role of each cell if the record is a header: it names text, and at least one thing more.
// Two short words could be a pair of sentences, so one of the names must be more than some language's code.
func headerRoles(r record, expected []string) ([]string, bool) {
	roles := make([]string, r.filled())
	named, certain := map[string]bool{}, false
	for i := range roles {
		if role := roleOf(r.cells[i], expected); role != "" {
			_, builtIn := indic.ScriptOf(role)
			roles[i], named[role] = role, true
			certain = certain || builtIn || role[0] == '(' || slices.Contains(expected, role)
		}
	}
	// A column that is headed just "text" is the source, unless something else is.
	if i := slices.IndexFunc(r.cells, onlyFillers); i >= 0 && !slices.ContainsFunc(roles, func(role string) bool { return holdsText(role) && role != targetRole }) {
		roles[i], named[sourceRole] = sourceRole, true
	}
	return roles, certain && len(named) >= 2 && slices.ContainsFunc(roles, holdsText)
}

// dropFalseLanguages corrects names that only look like a side of the text: a serial number headed Sr. or Sl, a
// machine's output headed MT or, beside a reference, translation, and a source that says where a row came from.
func (t *table) dropFalseLanguages(expected []string) {
	var named []string
	for i, role := range t.roles {
		if !holdsText(role) || role == sourceRole || role == targetRole {
			continue
		}
		_, builtIn := indic.ScriptOf(role)
		if !builtIn && !slices.Contains(expected, role) && !couldBe(role, t.sampleText(i)) {
			t.roles[i] = ""
		} else if !slices.Contains(named, role) {
			named = append(named, role)
		}
	}
	says := func(cell string, names ...string) bool {
		return slices.ContainsFunc(words(cell), func(word string) bool { return slices.Contains(names, word) })
	}
	isReference := func(cell string) bool { return roleOf(cell, nil) == targetRole && says(cell, "ref", "reference") }
	for i, role := range t.roles {
		isOutput := role == targetRole && says(t.header[i], "translation") && slices.ContainsFunc(t.header, isReference)
		if isOutput || len(named) > 1 && (role == sourceRole || role == targetRole) {
			t.roles[i] = ""
		}
	}
}

// couldBe is false for text without letters, and for Indic letters under the code of a language that has Latin ones.
func couldBe(code, text string) bool {
	usual, _ := language.Make(code).Script()
	found := indic.MainScript(text)
	return blank(text) || found != "" && (usual.String() != "Latn" || !indic.HasIndic(text) || found == indic.Latin)
}
