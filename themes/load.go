package themes

import (
	"embed"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"anuvad/experiments/textfile"
	"anuvad/experiments/tomlfile"
)

//go:embed *.toml
var builtInFiles embed.FS

// Names lists the built-in themes.
var Names = []string{"dark", "light", "colour-blind", "colour-blind-light", "monochrome"}

// BuiltIn returns one of the themes in Names.
func BuiltIn(name string) *Theme {
	text, err := builtInFiles.ReadFile(name + ".toml")
	if err != nil {
		panic(err)
	}
	theme, err := parse(name, string(text))
	if err != nil {
		panic(err)
	}
	return theme
}

// Load returns the built-in theme of that name, or else reads the TOML file at that path.
func Load(name string) (*Theme, error) {
	if lower := strings.ToLower(name); slices.Contains(Names, lower) {
		return BuiltIn(lower), nil
	}
	text, err := tomlfile.Read(name)
	if err != nil {
		return nil, fmt.Errorf("a theme is one of %s, or a TOML file: %w", strings.Join(Names, ", "), err)
	}
	file := filepath.Base(textfile.PlainName(name))
	theme, err := parse(strings.TrimSuffix(file, filepath.Ext(file)), text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return theme, nil
}

// parse reads a theme over the built-in one that its `base` key names, or over the dark one.
func parse(name, text string) (*Theme, error) {
	file := struct {
		Base string `toml:"base"`
		Theme
	}{Base: "dark"}
	if _, err := toml.Decode(text, &file); err != nil {
		return nil, err
	}
	switch base := strings.ToLower(file.Base); {
	case base == "none":
	case slices.Contains(Names, base):
		file.Theme = *BuiltIn(base)
	default:
		return nil, fmt.Errorf("base is %q, but must be one of %s", file.Base, strings.Join(Names, ", "))
	}
	keys, err := toml.Decode(text, &file)
	if err != nil {
		return nil, err
	}
	if unknown := keys.Undecoded(); len(unknown) > 0 {
		return nil, fmt.Errorf("%q is not a role of a theme; docs/workbench.md lists them", unknown[0].String())
	}
	if len(file.SeriesStyles) == 0 || len(file.ConfidenceStyles) == 0 || len(file.HeatStyles) == 0 {
		return nil, errors.New("series, confidence and heat each need at least one style")
	}
	file.Name = name
	return &file.Theme, nil
}
