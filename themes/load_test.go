package themes

import (
	"image/color"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lucasb-eyer/go-colorful"

	"anuvad/experiments/textfile/textfiletest"
)

func load(t *testing.T, text string) (*Theme, error) {
	path := filepath.Join(t.TempDir(), "mine.toml")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestOwnThemeChangesOnlyWhatItNames(t *testing.T) {
	theme, err := load(t, "\ufeffBase = \"Light\"\r\nBAD = \"#F00 on #102030 Bold\"\r\nseries = [\"#010203\"]")
	if err != nil {
		t.Fatal(err)
	}
	want := Style{Fg: color.RGBA{0xff, 0, 0, 0xff}, Bg: color.RGBA{0x10, 0x20, 0x30, 0xff}, Bold: true}
	if theme.Name != "mine" || theme.Dark || theme.Bad != want || theme.Good != BuiltIn("light").Good || theme.Series(5).Fg.B != 3 {
		t.Errorf("got %+v", theme)
	}
}

func TestThemesAsPeopleSaveThem(t *testing.T) {
	textfiletest.EachSaving(t, "mine.toml", "# मेरा\u2028theme\n\nBase = 'light'\nbad = '#ff0000'\n", func(t *testing.T, path string) {
		if theme, err := Load(path); err != nil || !strings.EqualFold(theme.Name, "mine") || theme.Dark || theme.Bad.Fg.R != 0xff {
			t.Errorf("got %+v, %v", theme, err)
		}
	})
}

func TestFaultsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		`acent = "bold"`:         `"acent"`,
		"\naccent = \"crimson\"": "line 2",
		"\n# a\rb":               "line 2",
		`base = "solar"`:         `"solar"`,
		"a = [[[[[[[[[[[[[":      "nested",
		`series = []`:            "series",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "mine.toml") {
			t.Errorf("%q gave %v, want the file and %s", text, err, want)
		}
	}
	if _, err := Load("drak"); err == nil || !strings.Contains(err.Error(), "monochrome") {
		t.Errorf("an unknown name gave %v", err)
	}
}

// contrast is the ratio that the Web Content Accessibility Guidelines define.
func contrast(style Style) float64 {
	light := func(c color.RGBA) float64 {
		converted, _ := colorful.MakeColor(c)
		_, y, _ := converted.Xyz()
		return y + 0.05
	}
	return max(light(style.Fg), light(style.Bg)) / min(light(style.Fg), light(style.Bg))
}

func TestEveryRoleCanBeRead(t *testing.T) {
	for _, name := range Names {
		theme := BuiltIn(name)
		roles := []Style{
			{}, theme.Muted, theme.Heading, theme.Accent, theme.Cursor, theme.Match, theme.Best, theme.Good, theme.Warning,
			theme.Bad, theme.Missing, theme.Extra, theme.Unique,
		}
		for _, scale := range [][]Style{theme.SeriesStyles, theme.ConfidenceStyles, theme.HeatStyles} {
			roles = append(roles, scale...)
		}
		for i, role := range roles {
			plain, selected := role.Over(theme.Text), role.Over(theme.Selected.Over(theme.Text))
			if theme.Colourless() {
				if selected.Fg.A != 0 || selected.Bg.A != 0 {
					t.Errorf("%s: role %d has a colour", name, i)
				}
			} else if contrast(plain) < 4.5 || contrast(selected) < 3.5 {
				t.Errorf("%s: role %d has a contrast of %.1f, and %.1f when selected", name, i, contrast(plain), contrast(selected))
			}
		}
	}
}

func TestScalesTakeAnyNumber(t *testing.T) {
	theme := BuiltIn("dark")
	for share, want := range map[float64]int{-1: 0, 0: 0, 0.5: 2, 1: 4, math.Inf(1): 4, math.NaN(): 0} {
		if theme.Confidence(share) != theme.ConfidenceStyles[want] {
			t.Errorf("%v is not step %d", share, want)
		}
	}
}
