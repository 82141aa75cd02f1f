package graphics

import (
	"os"

	uv "github.com/charmbracelet/ultraviolet"
	"golang.org/x/sys/unix"
)

// Window is the size that the system holds for a terminal. SSH carries the pixels too, if the terminal gives them.
type Window struct{ Cells, Pixels uv.Size }

// Size asks the system for the size of a terminal, and takes 80x24 if it has none.
func Size(terminal *os.File) Window {
	size, err := unix.IoctlGetWinsize(int(terminal.Fd()), unix.TIOCGWINSZ)
	if err != nil || size.Col == 0 || size.Row == 0 {
		return Window{Cells: uv.Size{Width: 80, Height: 24}}
	}
	return Window{
		Cells:  uv.Size{Width: min(int(size.Col), 1000), Height: min(int(size.Row), 500)},
		Pixels: uv.Size{Width: int(size.Xpixel), Height: int(size.Ypixel)},
	}
}
