package translate

import (
	"slices"
	"strings"

	"anuvad/experiments/corpus"
	"anuvad/experiments/messages"
	"anuvad/tui/lineup"
)

// topic is a kind of question that the screen asks of a model.
type topic int

const (
	free         topic = iota // its translation
	forced                    // the same, starting with the user's words
	alternatives              // candidates for the word in focus
	nBest                     // the sentences of a wider search
	topicCount
)

// question is all that an answer depends on.
type question struct {
	direction          corpus.Direction
	text, tags, prefix string
	beam, alternatives int
	checkpoint         int // the step of the best one
}

type answer struct {
	question
	messages.Translation
	err error
}

// translator is a run, with its latest answer on each topic.
type translator struct {
	*lineup.Member
	answers [topicCount]answer
	prefix  []string // the words that the user has forced

	examples      []example
	examplesAsked bool
}

// directionFor is the chosen direction if the run learnt it, else its first from the same language: English typed
// once can then be read in each run's own language.
func (t *translator) directionFor(chosen string) (corpus.Direction, bool) {
	known := t.Status.Directions
	if slices.Contains(known, chosen) {
		known = []string{chosen}
	}
	wanted, _ := corpus.ParseDirection(chosen) // an empty one matches nothing
	for _, name := range known {
		if direction, err := corpus.ParseDirection(name); err == nil && direction.From == wanted.From {
			return direction, true
		}
	}
	return corpus.Direction{}, false
}

func (t *translator) devBLEU(chosen string) float64 {
	direction, _ := t.directionFor(chosen)
	bleu, _ := t.Status.DevBLEU(direction)
	return bleu
}

func (t *translator) release() { t.prefix, t.answers[forced] = nil, answer{} }

// shown is the answer on the screen. It may be to an earlier question, until the engine catches up.
func (t *translator) shown() *answer {
	if a := &t.answers[forced]; t.prefix != nil && a.text == t.answers[free].text && a.direction == t.answers[free].direction {
		return a
	}
	return &t.answers[free]
}

// wordsBefore is the start of the shown answer, up to word i.
func (t *translator) wordsBefore(i int) []string {
	var words []string
	for _, word := range t.shown().Words[:i] {
		words = append(words, word.Text)
	}
	return words
}

// forcedWords counts the words of an answer that were the user's choice, or came before it.
func (a *answer) forcedWords() int { return len(strings.Fields(a.prefix)) }
