package scenarios

// Help, the mouse, search and resizing work as they do in other programs.
func habits(u *user) {
	term := u.open()
	term.Expect("1 Runs", "anuvad train")

	u.withModel("first")
	u.withModel("second")
	term.Expect("first", "second")

	term.Type("/sec\r") // all at once, as a slow link delivers it
	term.ExpectGone("first")

	term.Press("?")
	term.Expect("Everywhere", "next theme")
	term.Press("q")
	term.ExpectGone("Everywhere")

	term.Click("2 Curves")
	term.Expect("erplexity")
	term.Resize(30, 8)
	term.Expect("needs at least")
	term.Resize(132, 40)
	term.ExpectMatch(`(?m)^ anuvad .{115,}R text`)
	term.Press("esc")
	term.ExpectMatch(`second.*finished`)
	u.quit(term)
}
