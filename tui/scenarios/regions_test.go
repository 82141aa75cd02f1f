package scenarios

import (
	"github.com/charmbracelet/x/ansi"

	"anuvad/experiments/analysis/analysistest"
)

// A text run on the scenes shows its pictures, in Regions and in Compare, with no engine and no download.
func regions(u *user) {
	analysistest.Run(u, u.runs, "text", analysistest.Errors{7: "nothing like it"}, "data.languages=hi")
	u.env = append(u.env, "ANUVAD_READING=romanised", "ANUVAD_GRAPHICS=blocks")
	term := u.open()
	term.Expect("text")
	term.Press("6")
	term.Expect("1 of ", "all have a photo", "#1 · photo", "▀▀▀▀", "Press D to download")

	term.Press("o")
	term.Type("worst\r")
	term.Expect("#7", "nothing like it")
	term.Press("=", "ctrl+u")
	term.Type("0,0,96,96\r")
	term.Expect("0,0,96,96 moved", "Only a captioner")
	const moving = 32 // added to the button's code
	term.Type(ansi.MouseSgr(0, 6, 6, false) + ansi.MouseSgr(moving, 70, 6, false) + ansi.MouseSgr(0, 70, 6, true))
	term.Expect("96,0,96,96 moved")

	term.Press("c")
	term.ExpectMatch(`▀▀▀ +#7 +source`)
	term.Press("j", "v")
	term.Expect("#1 · ")
	u.quit(term)
}
