// Package indic knows the languages of the 2021 paper: their scripts, romanisation and variant spellings.
//
// Any other language code is allowed everywhere; it just has no name and no expected script.
package indic

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Script is a writing system, by its Unicode name.
type Script string

// The nine Indic scripts, and the two classes of all other letters.
const (
	Devanagari Script = "Devanagari"
	Bengali    Script = "Bengali"
	Gurmukhi   Script = "Gurmukhi"
	Gujarati   Script = "Gujarati"
	Oriya      Script = "Oriya"
	Tamil      Script = "Tamil"
	Telugu     Script = "Telugu"
	Kannada    Script = "Kannada"
	Malayalam  Script = "Malayalam"
	Latin      Script = "Latin"
	Other      Script = "Other"
)

// Scripts lists every Script. The Indic ones come first, in the order of their Unicode blocks.
var Scripts = [...]Script{Devanagari, Bengali, Gurmukhi, Gujarati, Oriya, Tamil, Telugu, Kannada, Malayalam, Latin, Other}

// The nine blocks are adjacent, equally long, and hold matching letters at the same offsets.
const (
	firstIndic = 0x0900
	blockSize  = 0x80
	blocks     = 9
)

// Places in Scripts.
const (
	latinIndex = blocks
	otherIndex = blocks + 1
	noScript   = -1
)

// Languages lists the codes of English and the paper's ten languages.
var Languages = []string{"en", "bn", "gu", "hi", "kn", "ml", "mr", "or", "pa", "ta", "te"}

var languages = map[string]struct {
	name   string
	script Script
}{
	"en": {"English", Latin},
	"bn": {"Bengali", Bengali},
	"gu": {"Gujarati", Gujarati},
	"hi": {"Hindi", Devanagari},
	"kn": {"Kannada", Kannada},
	"ml": {"Malayalam", Malayalam},
	"mr": {"Marathi", Devanagari},
	"or": {"Odia", Oriya},
	"pa": {"Punjabi", Gurmukhi},
	"ta": {"Tamil", Tamil},
	"te": {"Telugu", Telugu},
}

// otherNames are in NFC.
var otherNames = map[string]string{
	"bangla": "bn", "oriya": "or", "panjabi": "pa",
	"বাংলা": "bn", "ગુજરાતી": "gu", "हिन्दी": "hi", "हिंदी": "hi", "ಕನ್ನಡ": "kn", "മലയാളം": "ml", "मराठी": "mr",
	"ଓ\u0b21\u0b3cିଆ": "or", "ਪੰਜਾਬੀ": "pa", "தமிழ்": "ta", "తెలుగు": "te", "अंग्रेजी": "en", "अंग्रे\u091c\u093cी": "en",
}

// Name is a language's English name, or its code if it is not one of Languages.
func Name(code string) string {
	if language, ok := languages[code]; ok {
		return language.name
	}
	return code
}

// Code recognises one of Languages by its code, its English name or its own, in any letter case.
func Code(name string) (string, bool) {
	for code, language := range languages {
		if strings.EqualFold(name, code) || strings.EqualFold(name, language.name) {
			return code, true
		}
	}
	code, ok := otherNames[norm.NFC.String(strings.ToLower(name))]
	return code, ok
}

// ScriptOf is the script that a language is written in, if it is one of Languages.
func ScriptOf(code string) (Script, bool) {
	language, ok := languages[code]
	return language.script, ok
}

func isIndic(r rune) bool { return r >= firstIndic && r < firstIndic+blocks*blockSize }

// HasIndic reports whether text has any character of the nine scripts.
func HasIndic(text string) bool { return strings.ContainsFunc(text, isIndic) }

// RuneScript is the script of a letter or vowel sign. Digits, punctuation (the danda too), joiners and spaces have "".
func RuneScript(r rune) Script {
	if i := scriptIndex(r); i != noScript {
		return Scripts[i]
	}
	return ""
}

func scriptIndex(r rune) int {
	switch {
	case r < 0x80:
		if lower := r | 0x20; lower >= 'a' && lower <= 'z' {
			return latinIndex
		}
	case isIndic(r):
		if offset := r % blockSize; offset < danda || offset > nine {
			return int(r-firstIndic) / blockSize
		}
	case unicode.Is(unicode.Latin, r):
		return latinIndex
	case unicode.IsLetter(r):
		return otherIndex
	}
	return noScript
}

// MainScript is the script of most of the letters in text, or "" if it has none.
func MainScript(text string) Script {
	var counts [len(Scripts)]int
	for _, r := range text {
		if i := scriptIndex(r); i != noScript {
			counts[i]++
		}
	}
	main, most := Script(""), 0
	for i, count := range counts {
		if count > most {
			main, most = Scripts[i], count
		}
	}
	return main
}

// WrongScript reports whether text is mostly in another script than the language's. It is false for text without
// letters and for languages whose script is not known.
func WrongScript(text, language string) bool {
	expected, known := ScriptOf(language)
	if !known {
		return false
	}
	main := MainScript(text)
	return main != "" && main != expected
}
