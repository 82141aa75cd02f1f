package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"charm.land/fang/v2"
	"charm.land/lipgloss/v2"
	"github.com/spf13/cobra"

	"anuvad/experiments/printable"
	"anuvad/experiments/run"
)

// jsonFlag adds --json to a command that reports.
func jsonFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "Print JSON")
}

// printJSON writes value as one line of standard output. The controls that encoding/json leaves bare are escaped too.
func printJSON(cmd *cobra.Command, value any) error {
	var line, escaped bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	for _, r := range line.String() {
		if r > '~' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	_, err := escaped.WriteTo(cmd.OutOrStdout())
	return err
}

// printColumns writes rows to standard output, aligned by their width on screen.
func printColumns(cmd *cobra.Command, rows [][]string) error {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], lipgloss.Width(printable.Line(cell)))
		}
	}
	var text strings.Builder
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			cell = printable.Line(cell)
			line.WriteString(cell + strings.Repeat(" ", widths[i]-lipgloss.Width(cell)+2))
		}
		text.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	_, err := io.WriteString(cmd.OutOrStdout(), text.String())
	return err
}

// notef writes a line of progress or a warning to standard error.
func notef(cmd *cobra.Command, format string, args ...any) {
	fmt.Fprintln(cmd.ErrOrStderr(), printable.Lines(fmt.Sprintf(format, args...)))
}

// exitError ends the program with a status of its own. Without err, nothing is printed.
type exitError struct {
	code int
	err  error
}

func (e exitError) Error() string {
	if e.err == nil {
		return ""
	}
	return e.err.Error()
}

func (e exitError) Unwrap() error { return e.err }

func exitCode(err error) int {
	if err == nil {
		return 0
	}
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.code
	}
	return 1
}

// printError replaces fang's, which rewraps and capitalises a message, and so the path that it starts with.
func printError(w io.Writer, _ fang.Styles, err error) {
	if message := run.WithRemedy(err).Error(); message != "" {
		fmt.Fprintln(w, "anuvad: "+printable.Lines(strings.TrimRight(message, "\n")))
	}
}
