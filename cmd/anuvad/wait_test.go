package main

import (
	"bufio"
	"fmt"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
	"github.com/spf13/cobra"

	"anuvad/experiments/run/runtest"
)

func TestAWaitShowsOnlyOnATerminalAndLeavesNothing(t *testing.T) {
	screen, terminal, err := pty.Open()
	runtest.Check(t, err)
	defer screen.Close()
	defer terminal.Close()
	var piped strings.Builder
	var inPipe, inTerminal cobra.Command
	inPipe.SetErr(&piped)
	inTerminal.SetErr(terminal)
	quiet, shown := startWait(&inPipe, "scoring"), startWait(&inTerminal, "scoring")
	seen := bufio.NewReader(screen)
	for _, want := range []string{"scoring… ", "counting\ufffd… "} {
		for line := ""; !strings.Contains(line, want); {
			line, err = seen.ReadString('\r')
			runtest.Check(t, err)
		}
		shown.now("counting\x1b")
	}
	quiet.end()
	shown.end()
	fmt.Fprintln(terminal, "result")
	if rest, _ := seen.ReadString('\n'); !strings.HasSuffix(rest, "\r"+ansi.EraseLineRight+"result\r\n") || piped.Len() > 0 {
		t.Errorf("the terminal ends with %q, and the pipe has %q", rest, piped.String())
	}
}
