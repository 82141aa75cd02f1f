package tui

import (
	"time"

	"anuvad/tui/graphics"
	"anuvad/tui/paint"
	"anuvad/tui/screen"
	"anuvad/tui/typeset"
)

// firstFrameWait is how long the first frame waits to learn the terminal's background, rather than flash the wrong theme.
const firstFrameWait = 40 * time.Millisecond

func (a *app) queryTerminal() {
	a.queried, a.look.terminal.Answered = time.Now(), false
	a.send(graphics.Queries())
	if graphics.InTmux() && a.look.terminal.Tmux == nil {
		a.look.terminal.Tmux = &graphics.TmuxClient{} // able to do nothing until tmux says otherwise
	}
	a.askTmux()
	a.host.After(firstFrameWait, func() { a.settled = true; a.restyle() })
}

func (a *app) observe(event any) {
	before := a.look.terminal
	a.look.terminal.Observe(event)
	if after := a.look.terminal; after != before && after.Answered {
		a.settled = true
		a.restyle()
	}
}

// askTmux follows the user from one terminal to another.
func (a *app) askTmux() {
	if !graphics.InTmux() {
		return
	}
	a.host.Go(func() func() {
		client := graphics.AskTmux()
		return func() {
			known := a.look.terminal.Tmux
			if *client == *known {
				return
			}
			a.look.terminal.Tmux = client
			if a.look.terminal.Protocol() == graphics.Kitty && !client.Passthrough && a.undoPassthrough == nil {
				a.undoPassthrough = func() {}
				a.host.Go(func() func() {
					undo := graphics.AllowPassthrough()
					return func() { a.undoPassthrough = undo; a.askTmux() }
				})
			}
			a.restyle()
		}
	})
}

func (a *app) resize(window graphics.Window) {
	a.window = window
	a.look.terminal.Observe(window)
	if a.look.terminal.Tmux == nil && a.look.terminal.Protocol() != graphics.Blocks {
		a.send(graphics.SizeQueries)
	}
	a.askTmux()
	a.restyle()
}

// restyle paints everything afresh, after a change in the terminal or in what the user chose.
func (a *app) restyle() {
	l := a.look
	a.painter.Reset(paint.Settings{Terminal: l.terminal, Profile: l.profile, Theme: l.theme(), Setter: l.setter})
	if l.terminal.Protocol() == graphics.Blocks || a.loadingFonts {
		return
	}
	a.loadingFonts = true
	screen.Load(a.host, typeset.LoadFonts, func(fonts *typeset.Fonts, err error) {
		if l.fontsErr = err; err == nil {
			l.setter = typeset.New(fonts)
			a.painter.Setter = l.setter
		}
	})
}

func (a *app) suspend() {
	a.send(a.painter.Farewell())
	a.host.Fail(a.display.suspend())
	a.resize(a.display.size())
}
