package graphics

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestTmuxIsAskedThroughItsOwnProgram(t *testing.T) {
	program, err := exec.LookPath("tmux")
	if err != nil {
		t.Skip("needs tmux")
	}
	socket := filepath.Join(t.TempDir(), "s")
	variable, err := exec.Command(program, "-S", socket, "-f", os.DevNull, "new-session", "-dPF", "#{socket_path},#{pid},0", "sleep 30").Output()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = exec.Command(program, "-S", socket, "kill-server").Run() })
	t.Setenv("PATH", t.TempDir())
	t.Setenv("TMUX", string(variable))
	if got := tmux("display-message", "-p", "here"); got != "here\n" {
		t.Errorf("with no tmux on the PATH, the server answered %q", got)
	}
	t.Setenv("TMUX", fmt.Sprintf("%s,%d,0", socket, os.Getpid()))
	if got := tmuxProgram(); got != "tmux" {
		t.Errorf("a process that is not tmux gave %s", got)
	}
}
