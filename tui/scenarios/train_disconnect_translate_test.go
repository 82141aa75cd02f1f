package scenarios

import (
	"path/filepath"

	"anuvad/experiments/indic"
	"anuvad/experiments/run"
)

const tinyRecipe = `
data.languages = ["hi"]
vocabulary.size = 400
model = { layers = 1, width = 32, heads = 2, feed_forward = 64 }
decode.max_pieces = 30

[train]
threads = 1
batch_sentences = 32
learning_rate = 5e-3
validate_every = 50
max_epochs = 0
max_steps = 200_000
patience = 0
`

// A run outlives the terminal that started it, is found again, and translates.
func trainDisconnectTranslate(u *user) {
	recipe := u.write("tiny.toml", tinyRecipe)
	status := run.Run{Dir: filepath.Join(u.runs, "tiny")}.Status
	u.Cleanup(func() {
		if status().State.Active() {
			u.ask("", "stop", "tiny")
		}
	})

	term := u.open("train", recipe, "--name", "tiny", "--watch")
	term.Expect("erplexity", "tiny  running on cpu")
	term.ExpectMatch(`[⠁-⣿]{3}`) // a curve
	term.HangUp()

	left := status().Step
	term.Until("has trained on, and learnt some Hindi", func() bool {
		now := status()
		return now.Step > left && now.Best != nil && now.Best.DevBLEU > 20
	})

	term = u.open()
	term.Expect("● 1")
	term.Press("1")
	term.ExpectMatch(`tiny.*running`)
	term.Press("s")
	term.ExpectMatch(`tiny.*stopped`)

	const english = "the blue fish is below the red house."
	hindi := u.ask(english, "translate", "tiny")
	if indic.MainScript(hindi) != indic.Devanagari {
		u.Fatalf("the model says %q", hindi)
	}
	term.Press("R", "i")
	term.Expect("type or paste English")
	term.Type(english)
	term.Expect(indic.Romanise(hindi))
	u.quit(term)
}
