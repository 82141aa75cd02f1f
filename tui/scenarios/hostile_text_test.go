package scenarios

import "charm.land/cvt"

// Escape sequences in a file, or in its name, are shown and never obeyed.
func hostileText(u *user) {
	const leaveScreen = "\x1b[?1049l\x1b[2J"
	term := u.compareLines("out"+leaveScreen+"put", "before "+leaveScreen+" \u202eafter\n", "before and after\n")
	term.Expect("1 Runs", "before and after", "\ufffd")
	term.Look(func(e *cvt.Emulator) {
		if !e.IsAltScreen() {
			u.Error("the file's text took the terminal off the workbench's screen")
		}
	})
	u.quit(term)
}
