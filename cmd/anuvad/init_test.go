package main

import (
	"strings"
	"testing"
)

func TestInitSuggestsACommandThatCanBePasted(t *testing.T) {
	t.Chdir(t.TempDir())
	var notes strings.Builder
	root := rootCommand()
	root.SetArgs([]string{"init", "--output", "my recipe.toml"})
	root.SetErr(&notes)
	if err := root.Execute(); err != nil || !strings.Contains(notes.String(), "anuvad train 'my recipe.toml'") {
		t.Errorf("%v: %s", err, notes.String())
	}
}
