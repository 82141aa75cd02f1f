// Package terminaltest runs a program in an emulated terminal, and uses it as a person would.
package terminaltest

import (
	"bytes"
	"image/color"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"testing"
	"time"

	"charm.land/cvt"
	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// Kind is the sort of terminal to be.
type Kind struct {
	W, H  int  // 80x24 if zero
	Sixel bool // with cells of 10x20 pixels
	Light bool
}

// Terminal is a terminal with a program in it.
type Terminal struct {
	// Patience is how long Expect and Wait wait.
	Patience time.Duration

	t       testing.TB
	command *exec.Cmd
	pty     *os.File
	exited  chan struct{}
	drained chan struct{}
	frames  chan time.Time

	lock     sync.Mutex
	emulator *cvt.Emulator
	received int
	pictures int
}

// Start runs the command in a new terminal. The terminal is closed when the test ends.
func Start(t testing.TB, command *exec.Cmd, kind Kind) *Terminal {
	t.Helper()
	if kind.W == 0 {
		kind.W, kind.H = 80, 24
	}
	term := &Terminal{
		Patience: 30 * time.Second, t: t, command: command, emulator: cvt.NewEmulator(kind.W, kind.H),
		exited: make(chan struct{}), drained: make(chan struct{}), frames: make(chan time.Time, 1),
	}
	term.imitate(kind)
	master, err := pty.StartWithSize(command, &pty.Winsize{Cols: uint16(kind.W), Rows: uint16(kind.H)})
	if err != nil {
		t.Fatal(err)
	}
	term.pty = closable(t, master)
	go func() { _, _ = io.Copy(lenient{term.pty}, term.emulator) }()
	go term.read()
	go func() { _ = command.Wait(); close(term.exited) }()
	t.Cleanup(func() {
		term.pty.Close()
		_ = command.Process.Kill()
		<-term.exited
		<-term.drained
		term.emulator.InputPipe().(io.Closer).Close()
	})
	return term
}

// closable reopens the terminal's end as a file whose Close interrupts a Read, and so really hangs up.
func closable(t testing.TB, master *os.File) *os.File {
	defer master.Close()
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fd, err := syscall.Dup(int(master.Fd()))
	if err == nil {
		syscall.CloseOnExec(fd)
		err = syscall.SetNonblock(fd, true)
	}
	if err != nil {
		t.Fatal(err)
	}
	return os.NewFile(uintptr(fd), master.Name())
}

// lenient goes on taking the emulator's answers after the program has gone, so that the emulator never blocks.
type lenient struct{ io.Writer }

func (w lenient) Write(data []byte) (int, error) {
	_, _ = w.Writer.Write(data)
	return len(data), nil
}

func (term *Terminal) imitate(kind Kind) {
	e := term.emulator
	if kind.Light {
		e.SetDefaultBackgroundColor(color.White)
		e.SetDefaultForegroundColor(color.Black)
	}
	e.RegisterDcsHandler('q', func(ansi.Params, []byte) bool { term.pictures++; return true })
	e.RegisterCsiHandler('c', func(ansi.Params) bool {
		attributes := []int{62, 22}
		if kind.Sixel {
			attributes = append(attributes, 4)
		}
		e.SendText(ansi.PrimaryDeviceAttributes(attributes...))
		return true
	})
	const askCellSize = 16
	e.RegisterCsiHandler('t', func(params ansi.Params) bool {
		if operation, _, _ := params.Param(0, 0); operation == askCellSize && kind.Sixel {
			e.SendText(ansi.WindowOp(6, 20, 10))
		}
		return true
	})
}

// read notes when each frame has arrived before the emulator spends any time on it.
func (term *Terminal) read() {
	chunks := make(chan []byte, 1<<12)
	defer close(chunks)
	go func() {
		defer close(term.drained)
		for chunk := range chunks {
			term.lock.Lock()
			_, _ = term.emulator.Write(chunk)
			term.received += len(chunk)
			term.lock.Unlock()
		}
	}()
	frameEnd := []byte(ansi.ResetModeSynchronizedOutput)
	buffer, kept := make([]byte, 1<<16), 0
	for {
		n, err := term.pty.Read(buffer[kept:])
		if err != nil {
			return
		}
		if bytes.Contains(buffer[:kept+n], frameEnd) {
			select {
			case term.frames <- time.Now():
			default:
			}
		}
		chunks <- bytes.Clone(buffer[kept : kept+n])
		kept = copy(buffer, buffer[max(kept+n-len(frameEnd)+1, 0):kept+n])
	}
}

// Frames gives the time at which a frame arrived. It holds one, and drops later ones until that is taken.
func (term *Terminal) Frames() <-chan time.Time { return term.frames }

// Look lets a function see the emulator while nothing is written to it.
func (term *Terminal) Look(at func(*cvt.Emulator)) {
	term.lock.Lock()
	defer term.lock.Unlock()
	at(term.emulator)
}

// Received counts the bytes and the sixel pictures that the program has sent.
func (term *Terminal) Received() (size, pictures int) {
	term.Look(func(*cvt.Emulator) { size, pictures = term.received, term.pictures })
	return size, pictures
}

// Process is the program.
func (term *Terminal) Process() *os.Process { return term.command.Process }

// Resize changes the terminal's size.
func (term *Terminal) Resize(w, h int) {
	term.Look(func(e *cvt.Emulator) { e.Resize(w, h) })
	connection, err := term.pty.SyscallConn()
	if err == nil {
		_ = connection.Control(func(fd uintptr) {
			err = unix.IoctlSetWinsize(int(fd), unix.TIOCSWINSZ, &unix.Winsize{Col: uint16(w), Row: uint16(h)})
		})
	}
	if err != nil {
		term.t.Fatal(err)
	}
}

// HangUp closes the terminal, as when its window is closed, and waits for the program to end.
func (term *Terminal) HangUp() {
	term.t.Helper()
	term.pty.Close()
	term.Wait()
}

// Wait waits for the program to end, and returns its exit status.
func (term *Terminal) Wait() int {
	term.t.Helper()
	for _, done := range []chan struct{}{term.exited, term.drained} {
		select {
		case <-done:
		case <-time.After(term.Patience):
			term.t.Fatalf("the program is still there:\n%s", term.Text())
		}
	}
	return term.command.ProcessState.ExitCode()
}
