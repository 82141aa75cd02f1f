package tui

import (
	"fmt"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"anuvad/tui/graphics"
	"anuvad/tui/paint"
	"anuvad/tui/screen"
)

// app is the Bubble Tea model. Its own background work goes through the host, as the screens' does.
type app struct {
	host    *screen.Host
	tabs    []tab
	front   int
	trail   []int          // the tabs that esc goes back through
	help    *help          // nil unless it is open
	drag    func(x, y int) // nil unless the mouse holds something
	look    *look
	display display
	window  graphics.Window

	painter   paint.Painter
	drawn     *screen.Frame // nil when something may have changed
	settled   bool          // the terminal has answered, or has been waited for long enough
	paintDue  bool
	painted   *screen.Frame // what the painter compares the next frame with
	nextPaint time.Time

	polling
	loadingFonts    bool
	undoPassthrough func()
	queried         time.Time
	leaving         bool
}

// applyMsg is the result of background work.
type applyMsg func()

type paintMsg struct{}

func newApp(host *screen.Host, tabs []tab, look *look, display display, start screen.Event) *app {
	a := &app{host: host, tabs: tabs, look: look, display: display, window: display.size()}
	a.look.terminal.Observe(a.window)
	a.restyle()
	a.tabs[0].screen.Update(screen.Shown{})
	if start != nil {
		a.open(start)
	}
	return a
}

func (a *app) Init() tea.Cmd {
	a.queryTerminal()
	a.listRuns()
	a.host.After(time.Second, a.tick)
	return a.carryOut()
}

// View is empty, since the painter does the drawing.
func (a *app) View() tea.View { return tea.View{} }

func (a *app) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case paintMsg:
		return a, a.paint()
	case applyMsg:
		msg()
	case tea.KeyPressMsg:
		if second, ok := a.afterEscape(msg); ok {
			_, first := a.Update(tea.KeyPressMsg{Code: tea.KeyEscape})
			_, then := a.Update(second)
			return a, tea.Batch(first, then)
		}
		a.frame() // lists learn their size from being drawn, even when keys come faster than frames
		a.press(msg.String(), msg.Text)
	case tea.PasteMsg:
		if a.help == nil {
			a.host.Paste(a.screen(), msg.Content)
		}
	case tea.MouseClickMsg:
		if msg.Button == tea.MouseLeft {
			frame := a.frame()
			a.host.Status = screen.Status{}
			a.drag = frame.Click(msg.X, msg.Y)
		}
	case tea.MouseMotionMsg:
		if a.drag != nil {
			a.drag(msg.X, msg.Y)
		}
	case tea.MouseReleaseMsg:
		a.drag = nil
	case tea.MouseWheelMsg:
		if notches := map[tea.MouseButton]int{tea.MouseWheelUp: -1, tea.MouseWheelDown: 1}[msg.Button]; notches != 0 {
			a.frame().Wheel(msg.X, msg.Y, notches)
		}
	case graphics.Window:
		a.resize(msg)
	case tea.FocusMsg:
		a.askTmux()
	case tea.BackgroundColorMsg:
		a.observe(uv.BackgroundColorEvent(msg))
	case tea.ForegroundColorMsg:
		a.observe(uv.ForegroundColorEvent(msg))
	default:
		a.observe(msg)
	}
	a.drawn = nil
	return a, tea.Batch(a.carryOut(), a.schedulePaint())
}

func (a *app) screen() screen.Screen { return a.tabs[a.front].screen }

// carryOut does what was asked of the host. Moving between screens is done at once, so that the next key finds
// the right one.
func (a *app) carryOut() tea.Cmd {
	var commands []tea.Cmd
	for requests := a.host.TakeRequests(); len(requests) > 0; requests = a.host.TakeRequests() {
		for _, request := range requests {
			switch {
			case request.Work != nil:
				commands = append(commands, a.inBackground(request))
			case request.Open != nil:
				a.open(request.Open)
			case request.Refresh:
				a.listRuns()
			case request.Copy != "":
				a.send(ansi.SetSystemClipboard(request.Copy))
			}
		}
	}
	// Answers that are still on their way would be typed into the user's shell.
	if a.leaving && (a.look.terminal.Answered || time.Since(a.queried) > graphics.AnswerTime) {
		return tea.Quit
	}
	return tea.Batch(commands...)
}

func (a *app) inBackground(request screen.Request) tea.Cmd {
	return func() (msg tea.Msg) {
		defer func() {
			if fault := recover(); fault != nil {
				msg = applyMsg(func() { a.host.Fail(fmt.Errorf("a fault in anuvad stopped that: %v", fault)) })
			}
		}()
		time.Sleep(request.Delay)
		if apply := request.Work(); apply != nil {
			return applyMsg(apply)
		}
		return nil
	}
}

// schedulePaint asks for one frame for all that happens until it is painted.
func (a *app) schedulePaint() tea.Cmd {
	if a.paintDue || !a.settled {
		return nil
	}
	a.paintDue = true
	wait := time.Until(a.nextPaint)
	return func() tea.Msg {
		time.Sleep(wait)
		return paintMsg{}
	}
}

func (a *app) paint() tea.Cmd {
	changes := a.painter.Paint(a.frame())
	if a.painted != nil {
		a.painted.Release()
	}
	a.paintDue, a.painted, a.drawn = false, a.drawn, nil
	if len(changes) > 0 {
		start := time.Now()
		a.leaving = a.display.write(changes) != nil || a.leaving
		// A link that was slow to take this frame gets a rest, in which held keys catch up.
		a.nextPaint = time.Now().Add(min(max(time.Since(start)/2, 2*time.Millisecond), 100*time.Millisecond))
	}
	return a.carryOut()
}

func (a *app) send(sequence string) {
	a.leaving = a.display.write([]byte(sequence)) != nil || a.leaving
}

func (a *app) close() {
	a.send(a.painter.Farewell())
	a.display.leave()
	if a.undoPassthrough != nil {
		a.undoPassthrough()
	}
	for _, tab := range a.tabs {
		if closer, ok := tab.screen.(interface{ Close() }); ok {
			closer.Close()
		}
	}
}
