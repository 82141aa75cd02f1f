package recipe

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"anuvad/experiments/tomlfile"
)

// override applies key=value settings whose paths start from dir. A setting for the whole recipe replaces the phases'
// own, so that train.max_epochs bounds them all; one for a phase holds wherever it comes in the list.
func (d document) override(sets []string, dir string) error {
	given := map[string]bool{}
	for _, assignment := range sets {
		key, value, err := parseSet(assignment)
		if err != nil {
			return err
		}
		if path := strings.Split(key, "."); path[0] == "phase" && len(path) > 2 && !slices.Contains(d.phases, path[1]) {
			if n, err := strconv.Atoi(path[1]); err == nil && n >= 1 && n <= len(d.phases) {
				key = "phase." + d.phases[n-1] + "." + strings.Join(path[2:], ".")
			}
		}
		if err := d.put(key, value, dir); err != nil {
			return err
		}
		given[key] = true
		for _, name := range d.phases {
			if own := "phase." + name + "." + key; !given[own] {
				delete(d.values, own)
			}
		}
	}
	return nil
}

func parseSet(assignment string) (key string, value any, err error) {
	key, text, ok := strings.Cut(assignment, "=")
	if key = strings.TrimSpace(key); !ok || key == "" {
		return "", nil, fmt.Errorf("%q is not key=value, as in train.max_epochs=10", assignment)
	}
	text = strings.TrimSpace(text)
	if namesFiles(key) && !strings.ContainsAny(text[:min(1, len(text))], `["'`) {
		return key, text, nil
	}
	if len(splitOutside(text, isComma)) > 1 && key != "notice" && key != "description" {
		text = "[" + text + "]"
	}
	return key, parseValue(text, 0), nil
}

// parseValue reads TOML, except that text needs no quotes, which a shell would take away.
func parseValue(text string, depth int) any {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") && depth < 3 {
		list := []any{}
		for _, item := range splitOutside(text[1:len(text)-1], isComma) {
			list = append(list, parseValue(item, depth+1))
		}
		return list
	}
	if tomlfile.CheckDepth(text) != nil {
		return text
	}
	var parsed map[string]any
	if _, err := toml.Decode("v = "+text, &parsed); err == nil && len(parsed) == 1 {
		return parsed["v"]
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil { // .5, which TOML does not allow
		return number
	}
	return text
}

func isComma(r rune) bool { return r == ',' }

// SplitSets parts a typed line of key=value settings at the spaces outside brackets and quotes.
func SplitSets(line string) []string {
	return splitOutside(line, func(r rune) bool { return r == ' ' })
}

// JoinSets is the line that SplitSets takes apart.
func JoinSets(sets []string) string {
	sets = slices.Clone(sets)
	for i, assignment := range sets {
		if key, value, _ := strings.Cut(assignment, "="); len(SplitSets(assignment)) > 1 {
			sets[i] = strings.TrimSpace(key) + "=" + strconv.Quote(strings.TrimSpace(value))
		}
	}
	return strings.Join(sets, " ")
}

// splitOutside splits at the separators that are outside brackets and quotes, and drops blank parts.
func splitOutside(text string, separates func(rune) bool) []string {
	var parts []string
	var quote rune
	depth, start := 0, 0
	for i, r := range text {
		switch {
		case quote != 0:
			if r == quote {
				quote = 0
			}
		case r == '"' || r == '\'':
			quote = r
		case r == '[' || r == '{':
			depth++
		case r == ']' || r == '}':
			depth--
		case depth == 0 && separates(r):
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	return slices.DeleteFunc(append(parts, text[start:]), func(part string) bool { return strings.TrimSpace(part) == "" })
}
