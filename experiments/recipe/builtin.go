package recipe

import (
	"embed"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/BurntSushi/toml"
)

//go:embed builtin/*.toml
var builtins embed.FS

// Names lists the built-in recipes, the one to start with first.
func Names() []string {
	return []string{"vg-best", "scenes", "vg-paper", "vg-two-phase", "vg-tag-setups", "tag-setups", "caption",
		"vg-tags", "tag-synthesis", "vg-base", "mbart-text", "mbart-sound", "mbart-tags", "mbart-tags-synthetic"}
}

func builtinText(name string) (string, bool) {
	text, err := builtins.ReadFile("builtin/" + name + ".toml")
	return string(text), err == nil
}

// Describe says in a line what a built-in recipe is.
func Describe(name string) string {
	text, _ := builtinText(name)
	d, _ := parseDocument(text, "") // the tests parse them all
	description, _ := d.values["description"].(string)
	return description
}

var pathLine = regexp.MustCompile(`(?m)^# path = .*\n`)

// Template is a built-in recipe's text, comments and all, set to read dataPath if that is not empty.
func Template(name, dataPath string) (string, error) {
	text, ok := builtinText(name)
	if !ok {
		return "", fmt.Errorf("there is no built-in recipe %q: choose from %s", name, strings.Join(Names(), ", "))
	}
	if dataPath == "" {
		return text, nil
	}
	here, err := os.Getwd()
	if err != nil {
		return "", err
	}
	dataPath = anchor(dataPath, here).(string)
	if _, err := os.Stat(dataPath); err != nil {
		return "", err
	}
	line, err := toml.Marshal(map[string]string{"path": dataPath})
	return pathLine.ReplaceAllLiteralString(text, string(line)), err
}
