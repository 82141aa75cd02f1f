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
	if parts := strings.Count(document, `\begin{tabular}`); parts != 1 {
		t.Errorf("the paper's table is in %d parts", parts)
	}
	plain, tagged := plainAndTagged(t)
	for _, request := range []table.Request{{}, {BestOnly: true, Split: "dev"}} {
		for _, view := range table.Views() {
			document += build(t, request, plain, tagged).Sheet(view, true).Export("latex", 0) + "\\clearpage\n"
		}
	}
	document += manyControls(t).Export("latex", 0) + "\\clearpage\n"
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
