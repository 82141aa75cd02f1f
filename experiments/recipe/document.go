package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"anuvad/experiments/corpus"
)

// cell is a recipe with one value for every key.
type cell struct {
	Settings
	Description  string             `toml:"description"`
	Notice       string             `toml:"notice"`
	Setup        string             `toml:"setup"`
	Directions   []corpus.Direction `toml:"directions"`
	PerDirection bool               `toml:"per_direction"`
	Data         data               `toml:"data"`
	Phases       map[string]*phase  `toml:"phase"`
}

type phase struct {
	From         string   `toml:"from"`
	Corpora      []string `toml:"corpora"`
	Dev          []string `toml:"dev"`
	PerDirection bool     `toml:"per_direction"`
	// What a phase may change of the settings. These only declare the keys: document.settings reads them.
	Train  Train  `toml:"train"`
	Decode Decode `toml:"decode"`
	Model  struct {
		Dropout float64 `toml:"dropout"`
	} `toml:"model"`
}

// document is a recipe as written: dotted keys, whose values may be lists to sweep.
type document struct {
	values map[string]any
	phases []string // in order
}

var plainName = regexp.MustCompile(`^[\pL\pM\pN][\pL\pM\pN_-]*$`)

// parseDocument reads a recipe whose relative paths start from dir.
func parseDocument(text, dir string) (document, error) {
	var tree map[string]any
	if _, err := toml.Decode(text, &tree); err != nil {
		return document{}, err
	}
	d := document{values: map[string]any{}}
	phases, isList := tree["phase"].([]map[string]any)
	if _, given := tree["phase"]; given && !isList {
		return d, fmt.Errorf("each phase must start with [[phase]], in double brackets")
	}
	delete(tree, "phase")
	for i, table := range phases {
		name := fmt.Sprintf("phase%d", i+1)
		if given, ok := table["name"]; ok {
			name = show(given)
		}
		if !plainName.MatchString(name) || slices.Contains(d.phases, name) {
			return d, fmt.Errorf("phase.name = %q: each phase needs a name of its own, of letters, digits, - and _", name)
		}
		delete(table, "name")
		d.phases = append(d.phases, name)
		if err := d.put("phase."+name, table, dir); err != nil {
			return d, err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(tree)) {
		if err := d.put(key, tree[key], dir); err != nil {
			return d, err
		}
	}
	return d, nil
}

// put records a value, or all those of a table, once it has checked the key and the type.
func (d document) put(key string, value any, dir string) error {
	if table, ok := value.(map[string]any); ok {
		if _, err := locate(&cell{}, key); len(table) == 0 && !errors.Is(err, errTable) {
			return cmp.Or(err, fmt.Errorf("%s takes a value, not a table", key))
		}
		for _, name := range slices.Sorted(maps.Keys(table)) {
			if err := d.put(key+"."+name, table[name], dir); err != nil {
				return err
			}
		}
		return nil
	}
	if path := strings.Split(key, "."); path[0] == "phase" && len(path) > 1 && !slices.Contains(d.phases, path[1]) {
		return fmt.Errorf("%s: the recipe has no phase %s; its phases are %s", key, path[1], show(d.phases))
	}
	if namesFiles(key) {
		value = anchor(value, dir)
	}
	choices, err := choicesOf(key, value)
	if err != nil {
		return err
	}
	for _, choice := range choices {
		if err := set(&cell{}, key, choice); err != nil {
			return err
		}
	}
	d.values[key] = value
	return nil
}

var fileKey = regexp.MustCompile(`^data\.(path|corpora\.[^.]+\.(path|train|dev|test|challenge|splits\.[^.]+))$`)

func namesFiles(key string) bool { return fileKey.MatchString(key) }

// anchor makes the paths in a value absolute.
func anchor(value any, dir string) any {
	switch value := value.(type) {
	case []any:
		anchored := make([]any, len(value))
		for i, item := range value {
			anchored[i] = anchor(item, dir)
		}
		return anchored
	case string:
		if value = ExpandHome(value); value != "" && !filepath.IsAbs(value) {
			return filepath.Join(dir, value)
		}
		return value
	}
	return value
}

// ExpandHome reads a leading ~/ as a shell would have, for paths that never passed through one.
func ExpandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		return filepath.Join(home, path[2:])
	}
	return path
}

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

// cell fills in a document that has no lists left to sweep.
func (d document) cell() (cell, error) {
	c := cell{Settings: Defaults(), Data: data{HoldOut: holdOut{Seed: 1}}, Phases: map[string]*phase{}}
	for _, name := range d.phases {
		c.Phases[name] = &phase{}
	}
	for key, value := range d.values {
		if err := set(&c, key, value); err != nil {
			return c, err
		}
	}
	return c, nil
}

// settings gives base with a phase's own changes.
func (d document) settings(base Settings, phase string) (Settings, error) {
	for _, setting := range base.Values() {
		if value, ok := d.values["phase."+phase+"."+setting.Key]; ok {
			if err := set(&base, setting.Key, value); err != nil {
				return base, err
			}
		}
	}
	return base, nil
}
