package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"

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

// printLines writes lines to standard output, made printable.
func printLines(cmd *cobra.Command, lines ...string) error {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(printable.Line(line) + "\n")
	}
	_, err := io.WriteString(cmd.OutOrStdout(), text.String())
	return err
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// shellWord writes a name so that a suggested command can be pasted.
func shellWord(name string) string {
	if isPlainName(name) && !strings.Contains(name, " ") {
		return name
	}
	return "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
}

// isPlainName says whether a run or an EXPERIMENT/RUN is named as anuvad would allow.
func isPlainName(name string) bool { return run.CheckName(strings.ReplaceAll(name, "/", "-")) == nil }
