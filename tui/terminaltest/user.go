package terminaltest

import (
	"regexp"
	"strings"
	"time"

	"charm.land/cvt"
	"github.com/charmbracelet/x/ansi"
)

var sequences = map[string]string{
	"enter": "\r", "tab": "\t", "space": " ", "backspace": "\x7f", "esc": "\x1b", "f1": "\x1bOP",
	"up": "\x1b[A", "down": "\x1b[B", "right": "\x1b[C", "left": "\x1b[D", "pgup": "\x1b[5~", "pgdown": "\x1b[6~",
}

// Press presses keys: a character, "ctrl+x", or a name such as "enter".
func (term *Terminal) Press(keys ...string) {
	for _, key := range keys {
		if letter, ok := strings.CutPrefix(key, "ctrl+"); ok {
			term.Type(string(letter[0] & 0x1f))
		} else if sequence, ok := sequences[key]; ok {
			term.Type(sequence)
		} else {
			term.Type(key)
		}
		if key == "esc" { // a key close behind it would read as alt and that key
			time.Sleep(300 * time.Millisecond)
		}
	}
}

// Type types text.
func (term *Terminal) Type(text string) {
	if _, err := term.pty.WriteString(text); err != nil {
		term.t.Fatal(err)
	}
}

// Paste pastes text.
func (term *Terminal) Paste(text string) {
	term.Type(ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd)
}

// Click clicks the first place where the screen says this.
func (term *Terminal) Click(text string) {
	term.t.Helper()
	term.Expect(text)
	before, _, _ := strings.Cut(term.Text(), text)
	x, y := ansi.StringWidth(before[strings.LastIndexByte(before, '\n')+1:]), strings.Count(before, "\n")
	term.Type(ansi.MouseSgr(0, x, y, false) + ansi.MouseSgr(0, x, y, true))
}

// Text is what the screen says.
func (term *Terminal) Text() (text string) {
	term.Look(func(e *cvt.Emulator) { text = e.String() })
	return text
}

// Expect waits until the screen says each of these.
func (term *Terminal) Expect(texts ...string) {
	term.t.Helper()
	for _, text := range texts {
		term.Until("says "+text, func() bool { return strings.Contains(term.Text(), text) })
	}
}

// ExpectMatch waits until the screen matches a regular expression.
func (term *Terminal) ExpectMatch(pattern string) {
	term.t.Helper()
	matcher := regexp.MustCompile(pattern)
	term.Until("matches "+pattern, func() bool { return matcher.MatchString(term.Text()) })
}

// ExpectGone waits until the screen no longer says this.
func (term *Terminal) ExpectGone(text string) {
	term.t.Helper()
	term.Until("stops saying "+text, func() bool { return !strings.Contains(term.Text(), text) })
}

// Until waits for something to be true, and fails the test with the screen if it never is.
func (term *Terminal) Until(what string, holds func() bool) {
	term.t.Helper()
	for deadline := time.Now().Add(term.Patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			term.t.Fatalf("waited in vain until it %s. The screen:\n%s", what, term.Text())
		}
	}
}
