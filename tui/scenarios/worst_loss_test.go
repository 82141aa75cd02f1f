package scenarios

import (
	"slices"

	"anuvad/experiments/corpus"
	"anuvad/experiments/run"
	"anuvad/experiments/run/runtest"
)

// From the first screen, where one setup loses most to another, and the training pairs behind that sentence, are
// under ten keys away.
func worstLoss(u *user) {
	const ruined, blemished = 37, 5
	direction := corpus.Direction{From: "hi", To: "en"}
	var reference string
	recipe := u.write("setups.toml", "setup = ['no-tag', 'source-tag']\ndata.languages = ['hi']")
	for i, entry := range runtest.Create(u, u.runs, "setups", recipe).Runs {
		resolved, err := entry.Recipe()
		runtest.Check(u, err)
		dev, err := resolved.Load(corpus.Dev, direction)
		runtest.Check(u, err)
		output := slices.Clone(dev.References()[0])
		if reference = output[ruined]; i == 1 {
			output[blemished] += " too"
			output[ruined] = "nothing like it"
		}
		runtest.Train(u, entry.Run, run.Finished, "done", 50)
		runtest.Check(u, entry.WriteSplit(corpus.Dev, direction, run.Split{Source: dev.Sources(), References: dev.References(), Output: output}))
	}

	term, keys := u.open(), 0
	press := func(key string) { term.Press(key); keys++ }
	term.Expect("setups")
	press("t")
	term.ExpectMatch(`hi-en.*100\.0`)
	press("space")
	press("right")
	press("space")
	term.Expect("nothing like it")
	press("enter")
	term.Expect("Sentence 1 of", "nothing like it", reference, "Nearest training pairs")
	term.ExpectMatch(`\d+% +from`)
	if keys >= 10 {
		u.Errorf("it took %d keys", keys)
	}
	u.quit(term)
}
