package graphics

import (
	"context"
	"errors"
	"os"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
)

// ErrNoTerminal says that input or output is a file or a pipe.
var ErrNoTerminal = errors.New("not in a terminal")

// AnswerTime is how long a terminal has to answer, over a slow link too.
const AnswerTime = time.Second

// Detect asks the terminal on in and out, and waits for its answers. It is for commands; the workbench sends Queries
// and goes on, so that no key is lost.
func Detect(in, out *os.File) (Capabilities, error) {
	if !term.IsTerminal(in.Fd()) || !term.IsTerminal(out.Fd()) {
		return Capabilities{}, ErrNoTerminal
	}
	found := Capabilities{Tmux: AskTmux()}
	found.Observe(Size(out))
	cooked, err := term.MakeRaw(in.Fd())
	if err != nil {
		return found, err
	}
	defer func() { _ = term.Restore(in.Fd(), cooked) }()
	reader, err := uv.NewCancelReader(in)
	if err != nil {
		return found, err
	}
	defer reader.Close()
	// A terminal that does not know a query may print it.
	if _, err := out.WriteString(Queries() + "\r" + ansi.EraseEntireLine); err != nil {
		return found, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), AnswerTime)
	defer cancel()
	context.AfterFunc(ctx, func() { reader.Cancel() })
	events := make(chan uv.Event)
	go func() {
		defer close(events)
		_ = uv.NewTerminalReader(reader, os.Getenv("TERM")).StreamEvents(ctx, events)
	}()
	for event := range events {
		if found.Observe(event); found.Answered {
			cancel()
		}
	}
	return found, nil
}
