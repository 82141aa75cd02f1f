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
	Synthesiser  helper             `toml:"synthesiser"`
	Translator   helper             `toml:"translator"`
	Teacher      helper             `toml:"teacher"`
	Distil       string             `toml:"distil"`
}

type phase struct {
	Kind         string   `toml:"kind"`
	Distil       string   `toml:"distil"`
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
	if err := lowerKeys(tree, false); err != nil {
		return document{}, err
	}
	if len(tree) == 0 {
		return document{}, errors.New("the recipe is empty: anuvad init writes one to start from")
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
	} else if key == "region.encoder" || key == "data.detector" || strings.HasSuffix(key, "model.pretrained") {
		value = anchorModel(value, dir)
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

var fileKey = regexp.MustCompile(`^(data\.(path|images|tags|corpora\.[^.]+\.(path|monolingual|train|dev|test|challenge|splits\.[^.]+))|(synthesiser|translator|teacher)\.run)$`)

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
	for name, declared := range c.Data.Corpora {
		_, declared.IsMonolingual = d.values["data.corpora."+name+".monolingual"]
	}
	err := c.takeShape(d.values)
	return c, err
}

// settings gives base with a phase's own changes.
func (d document) settings(base Settings, phase string) (Settings, error) {
	return d.settingsUnder(base, "phase."+phase+".")
}

// settingsUnder gives base with the changes whose keys have a prefix.
func (d document) settingsUnder(base Settings, prefix string) (Settings, error) {
	for _, setting := range base.Values() {
		if value, ok := d.values[prefix+setting.Key]; ok {
			if err := set(&base, setting.Key, value); err != nil {
				return base, err
			}
		}
	}
	return base, nil
}
