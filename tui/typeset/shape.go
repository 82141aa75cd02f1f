package typeset

import (
	"image"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
)

// Setter measures and draws lines. It remembers the words that it has shaped and the glyphs that it has filled, and
// is for one goroutine.
type Setter struct {
	fonts  *Fonts
	shaper shaping.HarfbuzzShaper
	words  map[string]word
	masks  map[maskKey]*image.Alpha
	ink    ink // of the last line
}

// New returns a Setter that uses these fonts.
func New(fonts *Fonts) *Setter {
	return &Setter{fonts: fonts, words: map[string]word{}, masks: map[maskKey]*image.Alpha{}}
}

// word is shaped text. All its lengths are in ems, with y upwards from the baseline.
type word struct {
	glyphs               []glyph
	advance, top, bottom float64
}

type glyph struct {
	face          *font.Face
	id            font.GID
	x, y          float64
	left, advance float64 // the pen before it, and how far it moves the pen
	cluster       int     // the byte of the text at which its cluster starts
}

const (
	shapingSize = 1000
	spaceEms    = 0.34 // wider than the fonts' own, so that words stay apart at small sizes
	maxCached   = 20_000
)

// Ems is the width of a line of text.
func (s *Setter) Ems(text string) float64 {
	width := 0.0
	for _, w := range s.shapeLine(text) {
		width += w.advance
	}
	return width
}

// shapeLine yields each word and each space, with the byte at which it starts.
func (s *Setter) shapeLine(text string) iter.Seq2[int, word] {
	return func(yield func(int, word) bool) {
		for at := 0; at < len(text); {
			letters, _, _ := strings.Cut(text[at:], " ")
			if letters == "" {
				letters = " "
			}
			w, known := s.words[letters]
			if !known {
				if len(s.words) >= maxCached {
					clear(s.words)
				}
				w = s.shapeWord(letters)
				s.words[strings.Clone(letters)] = w
			}
			if !yield(at, w) {
				return
			}
			at += len(letters)
		}
	}
}

// standIns replace marks that the screens use and Noto Sans lacks.
var standIns = map[rune]rune{'▁': '_', '→': '›', '│': '|'}

func (s *Setter) shapeWord(text string) word {
	if text == " " {
		return word{glyphs: []glyph{{advance: spaceEms}}, advance: spaceEms}
	}
	runes := make([]rune, 0, utf8.RuneCountInString(text))
	var offsets, faces []int
	face := latin
	for offset, r := range text {
		if standIn, ok := standIns[r]; ok {
			r = standIn
		}
		face = s.faceFor(r, face)
		runes, offsets, faces = append(runes, r), append(offsets, offset), append(faces, face)
	}
	var w word
	for start, end := 0, 0; start < len(runes); start = end {
		for end < len(runes) && faces[end] == faces[start] {
			end++
		}
		script := language.Latin
		if faces[start] != latin {
			script = language.LookupScript(rune(0x0915 + 0x80*faces[start])) // that script's letter ka
		}
		run := s.shaper.Shape(shaping.Input{
			Text: runes, RunStart: start, RunEnd: end, Direction: di.DirectionLTR,
			Face: s.fonts[faces[start]], Size: fixed.I(shapingSize), Script: script,
		})
		for _, g := range run.Glyphs {
			w.glyphs = append(w.glyphs, glyph{
				face: run.Face, id: g.GlyphID, x: w.advance + ems(g.XOffset), y: ems(g.YOffset),
				left: w.advance, advance: ems(g.Advance), cluster: offsets[g.TextIndex()],
			})
			w.advance += ems(g.Advance)
			w.top = max(w.top, ems(g.YOffset+g.YBearing))
			w.bottom = min(w.bottom, ems(g.YOffset+g.YBearing+g.Height))
		}
	}
	return w
}

// faceFor keeps joiners, dandas and punctuation in the face of the letters before them, where it has them.
func (s *Setter) faceFor(r rune, current int) int {
	const danda, doubleDanda = '।', '॥'
	block := int(r-0x0900) / 0x80
	inBlock := r >= 0x0900 && block < latin
	if inBlock && r != danda && r != doubleDanda {
		return block
	}
	if _, has := s.fonts[current].NominalGlyph(r); has && !unicode.IsLetter(r) || unicode.Is(unicode.Join_Control, r) {
		return current
	}
	if inBlock {
		return block
	}
	return latin
}

func ems(length fixed.Int26_6) float64 { return float64(length) / 64 / shapingSize }
