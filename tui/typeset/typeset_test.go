package typeset

import (
	"image"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// setter uses the fonts that `make test` installs, or else the system's.
func setter(t *testing.T) *Setter {
	if bin := os.Getenv("ANUVAD_BIN"); bin != "" {
		t.Setenv("ANUVAD_FONTS", filepath.Join(bin, "fonts"))
	}
	fonts, err := LoadFonts()
	if err != nil && os.Getenv("ANUVAD_BIN") == "" {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	return New(fonts)
}

var (
	black = color.RGBA{A: 0xff}
	red   = color.RGBA{R: 0xff, A: 0xff}
	green = color.RGBA{G: 0xff, A: 0xff}
)

var names = []string{"हिन्दी।", "বাংলা।", "ਪੰਜਾਬੀ।", "ગુજરાતી,", "ଓଡ଼ିଆ।", "தமிழ்.", "తెలుగు?", "ಕನ್ನಡ!", "അവന്\u200d", "“English”", "▁बस", "42।"}

func TestEveryScriptHasItsGlyphs(t *testing.T) {
	s := setter(t)
	for _, name := range names {
		if w := s.shapeWord(name); w.advance < 1 || slices.ContainsFunc(w.glyphs, func(g glyph) bool { return g.id == 0 }) {
			t.Errorf("%s has a missing glyph, or no width: %+v", name, w)
		}
	}
}

func TestConjunctsFormAndVowelSignsMove(t *testing.T) {
	s := setter(t)
	for _, conjunct := range []string{"क्ष", "ক্ষ", "ક્ષ", "କ୍ଷ", "ക്ക", "ന്\u200d"} {
		if glyphs := s.shapeWord(conjunct).glyphs; len(glyphs) != 1 {
			t.Errorf("%s is %d glyphs", conjunct, len(glyphs))
		}
	}
	for _, syllable := range []string{"कि", "কি", "ਕਿ", "કિ", "କେ", "கெ", "കെ"} {
		consonant := s.shapeWord(syllable[:3]).glyphs[0].id
		if glyphs := s.shapeWord(syllable).glyphs; len(glyphs) != 2 || glyphs[1].id != consonant {
			t.Errorf("the vowel sign of %s is not drawn before its consonant", syllable)
		}
	}
}

func TestEachSpanKeepsItsColourAndPlace(t *testing.T) {
	s, em := setter(t), 16.0
	first, second := "किसी ", "ব্যক্তি"
	size := image.Pt(int(math.Ceil(s.Ems(first+second)*em)), 20)
	picture := s.Draw([]Span{{Text: first, Fg: red, Bg: black}, {Text: second, Fg: green, Bg: black}}, size, em, black)
	var reds, greens image.Rectangle
	for i, index := range picture.Pix {
		pixel := image.Rect(0, 0, 1, 1).Add(image.Pt(i%size.X, i/size.X))
		if c := picture.Palette[index].(color.RGBA); c.R > 0 {
			reds = reds.Union(pixel)
		} else if c.G > 0 {
			greens = greens.Union(pixel)
		}
	}
	boundary := int(s.Ems(first) * em)
	if reds.Min.X > 2 || reds.Max.X > boundary || greens.Min.X < boundary-1 || greens.Max.X < size.X-3 || reds.Dy() < 12 {
		t.Errorf("red covers %v and green %v of %v, which divides at %d", reds, greens, size, boundary)
	}
}

func TestDeepLinesAreFlattenedNotClipped(t *testing.T) {
	s := setter(t)
	spans := []Span{{Text: "ಸ್ತ್ರೀ ర్జ్య र्द्धिं ട്ടു", Fg: red, Bg: black}}
	// The ink in a column is the same share of the line's height, however little room there is.
	profile := func(height int) (columns [200]float64) {
		picture, rows := s.Draw(spans, image.Pt(200, height), 32, black), map[int]bool{}
		for i, index := range picture.Pix {
			if index != 0 {
				rows[i/200] = true
				columns[i%200] += float64(picture.Palette[index].(color.RGBA).R) / 0xff
			}
		}
		for x := range columns {
			columns[x] /= float64(len(rows))
		}
		return columns
	}
	roomy, tight := profile(100), profile(24)
	for x := range roomy {
		if math.Abs(roomy[x]-tight[x]) > 0.1 {
			t.Fatalf("column %d is %.2f ink with room, and %.2f without", x, roomy[x], tight[x])
		}
	}
}

func TestMissingFontsAreNamed(t *testing.T) {
	t.Setenv("ANUVAD_FONTS", t.TempDir())
	if _, err := LoadFonts(); err == nil || !strings.Contains(err.Error(), "no Noto font for Devanagari") {
		t.Errorf("got %v", err)
	}
}
