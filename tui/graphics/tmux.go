package graphics

import (
	"context"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// TmuxClient is the terminal from which the user is looking at tmux. tmux's own answers say nothing about it.
type TmuxClient struct {
	Sixel, Kitty bool
	Cell         image.Point
	// Viewer changes when the user reattaches or comes back to this window, after which pictures may be gone.
	Viewer      string
	Passthrough bool
	// MaxPictures is how many sixel pictures this tmux keeps; it drops the oldest.
	MaxPictures int
}

// InTmux reports whether this process runs in a pane of tmux.
func InTmux() bool { return os.Getenv("TMUX") != "" }

const clientFormat = "#{client_termfeatures}|#{client_termname} #{client_termtype}|#{client_cell_width}|#{client_cell_height}|" +
	"#{client_pid} #{window_active}|#{allow-passthrough}|#{version}"

// AskTmux describes the attached terminal. It returns nil outside tmux, and a client with no abilities if tmux
// does not answer.
func AskTmux() *TmuxClient {
	if !InTmux() {
		return nil
	}
	return parseClient(tmux("display-message", "-p", "-t", os.Getenv("TMUX_PANE"), clientFormat))
}

func parseClient(answer string) *TmuxClient {
	fields := strings.Split(strings.TrimSpace(answer), "|")
	if len(fields) != strings.Count(clientFormat, "|")+1 {
		return &TmuxClient{}
	}
	terminal := strings.ToLower(fields[1])
	client := &TmuxClient{
		Sixel:       slices.Contains(strings.Split(fields[0], ","), "sixel"),
		Kitty:       strings.Contains(terminal, "kitty") || strings.Contains(terminal, "ghostty"),
		Viewer:      fields[4],
		Passthrough: fields[5] != "0" && fields[5] != "off", // before 3.3 there is no option, and it is always on
		MaxPictures: 9,
	}
	client.Cell.X, _ = strconv.Atoi(fields[2])
	client.Cell.Y, _ = strconv.Atoi(fields[3])
	if fields[6] >= "3.6" {
		client.MaxPictures = 19
	}
	return client
}

// AllowPassthrough lets this one pane send the kitty protocol through tmux, and returns the way to undo that.
func AllowPassthrough() (undo func()) {
	pane := os.Getenv("TMUX_PANE")
	tmux("set-option", "-p", "-t", pane, "allow-passthrough", "on")
	return func() { tmux("set-option", "-p", "-u", "-t", pane, "allow-passthrough") }
}

func tmux(arguments ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	command := exec.CommandContext(ctx, tmuxProgram(), arguments...)
	command.WaitDelay = time.Second
	answer, _ := command.Output()
	return string(answer)
}

// tmuxProgram is the one that the server runs. A tmux with sixel is often installed beside the system's, which comes
// first on the PATH and cannot talk to a newer server.
func tmuxProgram() string {
	if fields := strings.Split(os.Getenv("TMUX"), ","); len(fields) >= 3 { // socket, server's process, session
		program := filepath.Join("/proc", fields[len(fields)-2], "exe")
		if path, _ := os.Readlink(program); strings.HasPrefix(filepath.Base(path), "tmux") {
			return program
		}
	}
	return "tmux"
}
