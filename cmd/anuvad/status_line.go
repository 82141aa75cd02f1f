package main

import (
	"fmt"
	"os"
	"sync"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"anuvad/experiments/printable"
)

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(file.Fd())
}

// statusLine writes to standard error: lines that stay and, in a terminal, one under them that is redrawn.
type statusLine struct {
	cmd   *cobra.Command
	mu    sync.Mutex
	shown string
}

func (l *statusLine) say(line string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.draw("")
	notef(l.cmd, "%s", line)
}

func (l *statusLine) show(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.draw(text)
}

func (l *statusLine) draw(text string) {
	if text == l.shown || !isTerminal(l.cmd.ErrOrStderr()) {
		return
	}
	l.shown, text = text, printable.Line(text)
	if width, _, err := term.GetSize(os.Stderr.Fd()); err == nil && width > 1 {
		text = ansi.Truncate(text, width-1, "…")
	}
	fmt.Fprint(l.cmd.ErrOrStderr(), "\r"+ansi.EraseLineRight+text)
}
