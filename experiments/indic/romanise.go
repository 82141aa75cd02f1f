package indic

import (
	"strings"
	"unicode"
)

// Offsets within each script's block.
const (
	nukta  = 0x3C
	virama = 0x4D
	danda  = 0x64
	zero   = 0x66
	nine   = 0x6F
)

const (
	zwnj  = '\u200c'
	zwj   = '\u200d'
	addak = '\u0a71' // Gurmukhi: doubles the next consonant
)

type soundKind int

const (
	foreign   soundKind = iota // copied as it is
	consonant                  // carries an a, unless a vowel sign or virama follows
	vowelSign                  // replaces that a
	vowel                      // stands alone
	sign                       // nasal marks, digits, stops, and consonants that never carry a vowel
)

type sound struct {
	kind  soundKind
	latin string
}

var sounds = soundTable()

func soundTable() *[blocks * blockSize]sound {
	var table [blocks * blockSize]sound
	// A dash skips a place.
	set := func(kind soundKind, first rune, latins string) {
		for i, latin := range strings.Fields(latins) {
			if r := first + rune(i); latin != "-" && unicode.IsGraphic(r) {
				table[r-firstIndic] = sound{kind, latin}
			}
		}
	}
	for block := rune(firstIndic); isIndic(block); block += blockSize {
		set(sign, block+0x01, "m̐ ṁ ḥ")
		set(vowel, block+0x05, "a ā i ī u ū r̥ l̥ ê e ē ai ô o ō au")
		set(consonant, block+0x15, "k kh g gh ṅ c ch j jh ñ ṭ ṭh ḍ ḍh ṇ t th d dh n ṉ p ph b bh m y r ṟ l ḷ ḻ v ś ṣ s h")
		set(sign, block+0x3D, "’")
		set(vowelSign, block+0x3E, "ā i ī u ū r̥ r̥̄ ê e ē ai ô o ō au")
		set(sign, block+0x50, "ōṁ")
		set(vowel, block+0x60, "r̥̄ l̥̄")
		set(vowelSign, block+0x62, "l̥ l̥̄")
		set(sign, block+danda, ". .. 0 1 2 3 4 5 6 7 8 9")
		table[block+virama-firstIndic] = sound{vowelSign, ""}
	}
	set(sign, '॰', ".")
	set(vowel, 'ॲ', "ê")
	set(sign, 'ৎ', "t")
	set(consonant, 'ৰ', "r w")
	set(consonant, 'ੜ', "ṛ")
	set(sign, '\u0a70', "ṃ")
	set(consonant, 'ୟ', "ẏ")
	set(consonant, 'ୱ', "w")
	set(sign, 'ஃ', "ḵ")
	set(sign, '\u0c01', "n̆")
	set(consonant, 'ౘ', "ĉ z")
	set(consonant, 'ೞ', "ḻ")
	set(vowelSign, '\u0d57', "au")
	set(sign, 'ൺ', "ṇ n r l ḷ k")
	return &table
}

// withNukta gives the sound that a dot below turns a consonant into.
var withNukta = map[string]string{
	"k": "q", "kh": "k͟h", "g": "ġ", "j": "z", "ḍ": "ṛ", "ḍh": "ṛh", "ph": "f", "y": "ẏ", "s": "ś", "l": "ḷ",
}

func soundOf(r rune) sound {
	if !isIndic(r) {
		return sound{}
	}
	return sounds[r-firstIndic]
}

// Romanise writes the nine scripts in Latin letters, by ISO 15919, and leaves other text alone. It is letter for
// letter: an inherent a is written even where it is not spoken, and the anusvara is always ṁ. A colon separates
// letters that would otherwise read as one sound (a:i, k:h).
func Romanise(text string) string {
	if !HasIndic(text) {
		return text
	}
	var (
		out      strings.Builder
		previous string // the last Latin letters written for an Indic one
		carriesA bool
		doubled  bool
	)
	write := func(latin string) {
		if latin != "" {
			out.WriteString(latin)
			previous = latin
		}
	}
	runes := []rune(Unify(text))
	for i, r := range runes {
		if r == zwj || r == zwnj || isIndic(r) && r%blockSize == nukta {
			continue
		}
		s := soundOf(r)
		if carriesA && s.kind != vowelSign {
			write("a")
		}
		carriesA = s.kind == consonant
		if carriesA && i+1 < len(runes) && runes[i+1] == r-r%blockSize+nukta && withNukta[s.latin] != "" {
			s.latin = withNukta[s.latin]
		}
		switch {
		case r == addak:
		case s.kind == foreign:
			out.WriteRune(r)
			previous = ""
		case doubled && s.kind == consonant:
			write(string([]rune(s.latin)[0]) + s.latin)
		case readsAsOneSound(previous, s.latin):
			write(":" + s.latin)
		default:
			write(s.latin)
		}
		doubled = r == addak
	}
	if carriesA {
		write("a")
	}
	return out.String()
}

func readsAsOneSound(first, second string) bool {
	switch second {
	case "i", "u":
		return first == "a"
	case "h":
		return first != "" && strings.Contains("k g c j ṭ ḍ ṛ t d p b", first)
	}
	return false
}
