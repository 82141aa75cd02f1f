// Package tui is the workbench: the frame round the screens, and the one Bubble Tea model that runs them.
package tui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	tea "charm.land/bubbletea/v2"

	"anuvad/tui/graphics"
	"anuvad/tui/screen"
)

// Options says what to open, and how it should look. An empty string or "auto" follows the terminal.
type Options struct {
	RunsDir string
	// Start is an Open request of package screen; nil opens Runs.
	Start    screen.Event
	Theme    string // a built-in theme's name, or a TOML file
	Reading  string // typeset, text or romanised
	Graphics string // sixel, kitty or blocks
}

// Check refuses options that Run would, without touching the terminal.
func (o Options) Check() error {
	_, err := newLook(o)
	return err
}

// Run shows the workbench on the standard input and output until the user leaves it or hangs up.
func Run(options Options) error {
	look, err := newLook(options)
	if err != nil {
		return err
	}
	runsDir, err := filepath.Abs(options.RunsDir)
	if err != nil {
		return err
	}
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, syscall.SIGWINCH, syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM, syscall.SIGQUIT)
	defer close(signals)
	defer signal.Stop(signals)

	terminal := &terminal{in: os.Stdin, out: os.Stdout}
	if err := terminal.enter(); errors.Is(err, graphics.ErrNoTerminal) {
		return fmt.Errorf("%w, and the workbench needs one (over SSH, use ssh -t); `anuvad --help` lists the commands", err)
	} else if err != nil {
		return err
	}
	host := &screen.Host{RunsDir: runsDir}
	app := newApp(host, newTabs(host), look, terminal, options.Start)
	defer app.close() // on a panic too, so that its message can be read
	open, closed := context.WithCancel(context.Background())
	defer closed()
	keepHeapTight(open)

	program := tea.NewProgram(app, tea.WithoutRenderer(), tea.WithoutSignalHandler(), tea.WithoutCatchPanics(),
		tea.WithColorProfile(look.profile))
	go func() {
		for received := range signals {
			if received == syscall.SIGWINCH {
				program.Send(graphics.Size(terminal.out))
			} else {
				program.Quit()
			}
		}
	}()
	if _, err := program.Run(); err != nil && !errors.Is(err, syscall.EIO) { // EIO: the terminal has gone
		return err
	}
	return nil
}
