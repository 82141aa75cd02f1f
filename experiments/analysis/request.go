package analysis

// A Request names what to compare. The command line, the table and the runs screen all open a comparison with one.
type Request struct {
	Systems   []string // runs, experiments or output files; the first is the baseline. See Under for a control
	Names     []string // what to call each of Systems; by default, the end of its path
	RunsDir   string   // where a run given by name lives
	Split     string   // which of a run's outputs; dev by default
	Direction string   // as "en-hi"; may be left out when the runs have only one in common
	Reference string   // a file, needed when no system is a run
	Source    string   // a file, optional when no system is a run
	Training  []string // corpora to use in place of the runs' own
	Tokenizer string   // what a word is, for BLEU and the summaries; 13a by default

	// SkipTraining leaves the training data unread, for a reader that wants only texts and scores.
	SkipTraining bool
	// SkipBootstrap saves a third of the time, for a reader that never calls Summarise.
	SkipBootstrap bool
	// Progress, if set, is told of each stage as it starts, on the goroutine that called Open.
	Progress func(stage string)
}
