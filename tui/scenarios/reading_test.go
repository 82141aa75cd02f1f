package scenarios

import (
	"strings"

	"anuvad/tui/terminaltest"
)

// compareLines opens Compare on files of one output and its reference.
func (u *user) compareLines(name, output, reference string) *terminaltest.Terminal {
	return u.open("compare", u.write(name, output), "--ref", u.write("reference", reference), "--open")
}

// Where there are no pictures, the sentence in focus is romanised beneath its text, and one key romanises all.
func reading(u *user) {
	term := u.compareLines("output", "लाल बस\nসবুজ বাস\n", "लाल बस\nসবুজ বাস\n")
	term.Expect("R text", "lāla basa", "বুজ")
	if strings.Contains(term.Text(), "sabuja") {
		u.Errorf("a sentence out of focus is romanised:\n%s", term.Text())
	}
	term.Press("R")
	term.Expect("R romanised", "lāla basa", "sabuja bāsa")
	term.ExpectGone("বুজ")
	term.Press("R")
	term.Expect("cannot be typeset here")
	u.quit(term)
}
