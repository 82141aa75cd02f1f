package themes

import "testing"

func FuzzTheme(f *testing.F) {
	f.Add("base = 'Light'\nbad = '#F00 on #102030 bold'\nseries = ['#010203', 'faint']")
	f.Fuzz(func(t *testing.T, text string) {
		theme, err := parse("mine", text)
		if err != nil {
			return
		}
		for _, style := range []Style{theme.Text, theme.Bad, theme.Series(7), theme.Confidence(1), theme.Heat(0.5)} {
			if style.Fg.A%0xff != 0 || style.Bg.A%0xff != 0 {
				t.Fatalf("%+v is neither unset nor opaque", style)
			}
		}
	})
}
