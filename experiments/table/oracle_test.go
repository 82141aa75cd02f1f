//go:build oracle

package table_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"anuvad/experiments/run/runtest"
	"anuvad/experiments/table"
)

func TestOracleLaTeXCompilesAndFitsAPage(t *testing.T) {
	if _, err := exec.LookPath("pdflatex"); err != nil {
		t.Skip("pdflatex is not installed")
	}
	group := setups(t, "tag-setups")
	document := `\documentclass{article}\setlength{\textwidth}{16cm}\begin{document}` + "\n"
	document += build(t, table.Request{}, group).Sheet(table.Score, false).Export("latex", 0)
	short := build(t, table.Request{BestOnly: true}, group)
	short.Name = "[a]_b & 5% #1 $ {\\end} ^ ~ <|> हिन्दी €"
	short.Rows[0].Best().System = "*{}_\\\\[2]"
	document += short.Sheet(table.Score, true).Export("latex", 0) + `\end{document}`

	latex := exec.Command("pdflatex", "-halt-on-error", "-interaction=nonstopmode", "table.tex")
	latex.Dir = t.TempDir()
	runtest.Check(t, os.WriteFile(filepath.Join(latex.Dir, "table.tex"), []byte(document), 0o666))
	log, err := latex.CombinedOutput()
	for line := range strings.Lines(string(log)) {
		if strings.HasPrefix(line, `Overfull \hbox`) && strings.Contains(line, "--") {
			t.Error(line)
		}
	}
	if err != nil {
		t.Fatalf("%v:\n%s", err, log)
	}
}
