package indic

import "slices"

// Census counts how a body of text encodes the letters that have several encodings. The zero value is ready to use.
type Census struct {
	counts map[*form]int
}

// Letter is one such letter with the encodings of it that were seen, the commonest first.
type Letter struct {
	Text  string `json:"letter"` // as Unify writes it
	Kind  string `json:"kind"`   // such as "nukta" or "chillu"
	Forms []Form `json:"forms"`
}

// Form is one encoding of a Letter.
type Form struct {
	Codes   string `json:"codes"`
	Unified bool   `json:"unified"` // it is the one that Unify writes
	Count   int    `json:"count"`
}

// Add counts the letters of one text.
func (c *Census) Add(text string) {
	if c.counts == nil {
		c.counts = map[*form]int{}
	}
	for at, found := nextForm(text, 0); found != nil; at, found = nextForm(text, at+len(found.text)) {
		c.counts[found]++
	}
}

// Letters lists the letters that were seen.
func (c *Census) Letters() []Letter {
	var seen []Letter
	for _, l := range letters {
		var forms []Form
		for _, f := range l.forms {
			if c.counts[f] > 0 {
				forms = append(forms, Form{f.codes, f == l.forms[0], c.counts[f]})
			}
		}
		if len(forms) > 0 {
			slices.SortStableFunc(forms, func(a, b Form) int { return b.Count - a.Count })
			seen = append(seen, Letter{l.forms[0].text, l.kind, forms})
		}
	}
	return seen
}

// Spelling gives each letter its commonest form. A letter that was never seen follows the others of its kind.
func (c *Census) Spelling() Spelling {
	spelling := Spelling{}
	for _, l := range letters {
		votes := make([]int, len(l.forms))
		c.vote(votes, l)
		if slices.Max(votes) == 0 {
			for _, sibling := range letters {
				if sibling.kind == l.kind && sibling.script() == l.script() {
					c.vote(votes, sibling)
				}
			}
		}
		if best := slices.Index(votes, slices.Max(votes)); best > 0 {
			spelling[l.forms[0].codes] = l.forms[best].codes
		}
	}
	return spelling
}

func (c *Census) vote(votes []int, l *letter) {
	for i := range min(len(votes), len(l.forms)) {
		votes[i] += c.counts[l.forms[i]]
	}
}
