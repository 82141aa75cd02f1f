package tui

import (
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"anuvad/tui/graphics"
)

// display is the terminal, as the app uses it.
type display interface {
	write(data []byte) error
	size() graphics.Window
	leave()
	// suspend gives the terminal back to the shell until the user returns.
	suspend() error
}

type terminal struct {
	in, out *os.File
	cooked  *term.State
}

// Wrapping is off, so that text which a terminal finds wider than we do cannot spill onto the next row.
const (
	enterModes = ansi.SetModeAltScreenSaveCursor + ansi.HideCursor + ansi.ResetModeAutoWrap + ansi.SetModeBracketedPaste +
		ansi.SetModeMouseButtonEvent + ansi.SetModeMouseExtSgr + ansi.SetModeFocusEvent
	leaveModes = ansi.ResetModeFocusEvent + ansi.ResetModeMouseExtSgr + ansi.ResetModeMouseButtonEvent +
		ansi.ResetModeBracketedPaste + ansi.SetModeAutoWrap + ansi.ResetStyle + ansi.EraseEntireScreen + ansi.ShowCursor +
		ansi.ResetModeAltScreenSaveCursor
)

func (t *terminal) enter() (err error) {
	if !term.IsTerminal(t.in.Fd()) || !term.IsTerminal(t.out.Fd()) || os.Getenv("TERM") == "dumb" {
		return graphics.ErrNoTerminal
	}
	if t.cooked, err = term.MakeRaw(t.in.Fd()); err != nil {
		return err
	}
	return t.write([]byte(enterModes))
}

// leave ignores errors: they mean that the terminal has gone.
func (t *terminal) leave() {
	_ = t.write([]byte(leaveModes))
	_ = term.Restore(t.in.Fd(), t.cooked)
}

func (t *terminal) suspend() error {
	t.leave()
	resumed := make(chan os.Signal, 1)
	signal.Notify(resumed, syscall.SIGCONT)
	defer signal.Stop(resumed)
	if syscall.Kill(0, syscall.SIGTSTP) == nil {
		select {
		case <-resumed:
		case <-time.After(time.Second): // with no shell to return to, the system does not stop us
		}
	}
	return t.enter()
}

func (t *terminal) write(data []byte) error {
	_, err := t.out.Write(data)
	return err
}

func (t *terminal) size() graphics.Window { return graphics.Size(t.out) }
