package scenarios

import (
	"os"
	"path/filepath"

	"anuvad/experiments/run/runtest"
)

// An engine that dies, or never answers, is a message on a screen that stays alive.
func deadEngine(u *user) {
	u.withModel("model")
	engine := filepath.Join(u.TempDir(), "engine")
	install := func(script string) { runtest.Check(u, os.Rename(u.write("next", "#!/bin/sh\n"+script), engine)) }
	install("read request; echo 'out of memory' >&2; kill -KILL $$")
	u.env = append(u.env, "ANUVAD_ENGINE="+engine)

	term := u.open()
	term.Expect("model")
	term.Press("i")
	term.Type("a red")
	term.Expect("a red", "out of memory")

	install("while read request; do :; done")
	term.Type(" bus")
	term.Press("enter")
	term.Expect("a red bus", "waiting for the engine")
	term.Press("tab", "tab")
	term.ExpectMatch(`model.*finished`)
	u.quit(term)
}
