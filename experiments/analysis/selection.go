package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Query says which sentences to show, and in what order.
type Query struct {
	Pair
	Sort    string   // the name of one of Orders; by default the first that applies
	Search  string   // words in a row, or parts of them, in any of the texts; romanised forms are found too
	Filters []string // a sentence must pass all of them
	Marks   Marks
}

// Order is a way to sort sentences. Ties stay in the order of their lines.
type Order struct {
	Name, Help string

	scored, paired bool // what it needs
	key            func(s *Selection, i int) float64
}

// Orders lists every order.
var Orders = []Order{
	{"loss", "largest chrF loss first", true, true, func(s *Selection, i int) float64 { return s.gain(i) }},
	{"gain", "largest chrF gain first", true, true, func(s *Selection, i int) float64 { return -s.gain(i) }},
	{"worst", "lowest chrF first", true, false, func(s *Selection, i int) float64 { return s.Systems[s.System].chrF[i] }},
	{"best", "highest chrF first", true, false, func(s *Selection, i int) float64 { return -s.Systems[s.System].chrF[i] }},
	{"line", "in file order", false, false, func(*Selection, int) float64 { return 0 }},
	{"longest", "longest first", false, false, func(s *Selection, i int) float64 { return -float64(len(s.target().words(i))) }},
}

// Orders lists the orders that apply, the default first.
func (c *Comparison) Orders() []Order {
	return slices.DeleteFunc(slices.Clone(Orders), func(o Order) bool {
		return o.scored && !c.Scored() || o.paired && len(c.Systems) < 2
	})
}

// Selection is the answer to a Query.
type Selection struct {
	*Comparison
	Query
	Order     Order
	Sentences []int // places in the corpus, from 0

	sought []phrase // to be pointed out
}

// Start makes a comparison's first selection. It reads the marks and fills in the query's pair; see FindPair.
func (c *Comparison) Start(baseline, system string, query Query) (_ *Selection, err error) {
	if query.Pair, err = c.FindPair(baseline, system); err != nil {
		return nil, err
	}
	if query.Marks, err = c.ReadMarks(); err != nil {
		return nil, err
	}
	return c.Select(query)
}

// Select finds and sorts the sentences that a query asks for.
func (c *Comparison) Select(query Query) (*Selection, error) {
	s := &Selection{Comparison: c, Query: query}
	if err := s.chooseOrder(); err != nil {
		return nil, err
	}
	var tests []test
	for _, filter := range query.Filters {
		keep, err := s.parseFilter(filter)
		if err != nil {
			return nil, err
		}
		tests = append(tests, keep)
	}
	if wanted := c.lexicon.search(query.Search); wanted != nil {
		s.sought = append(s.sought, wanted)
		columns := c.columns()
		tests = append(tests, func(i int) bool {
			return slices.ContainsFunc(columns, func(in *column) bool { return wanted.find(in.words(i), 0) >= 0 })
		})
	}
	keys := make([]float64, c.Len())
	for i := range keys {
		if !slices.ContainsFunc(tests, func(keep test) bool { return !keep(i) }) {
			s.Sentences, keys[i] = append(s.Sentences, i), s.Order.key(s, i)
		}
	}
	slices.SortFunc(s.Sentences, func(a, b int) int { return cmp.Or(cmp.Compare(keys[a], keys[b]), a-b) })
	return s, nil
}

func (s *Selection) chooseOrder() error {
	var names []string
	for _, order := range s.Orders() {
		if s.Sort == "" || strings.EqualFold(s.Sort, order.Name) {
			s.Order = order
			return nil
		}
		names = append(names, order.Name)
	}
	return fmt.Errorf("these sentences cannot be sorted by %q; they can by %s", s.Sort, strings.Join(names, ", "))
}

func (s *Selection) gain(i int) float64 {
	return s.Systems[s.System].chrF[i] - s.Systems[s.Baseline].chrF[i]
}

// Describe says what was selected, as in "12 of 998 sentences · rare · B against A, largest chrF loss first".
func (s *Selection) Describe() string {
	count := fmt.Sprintf("%d sentences", s.Len())
	if len(s.Sentences) != s.Len() {
		count = fmt.Sprintf("%d of %s", len(s.Sentences), count)
	}
	parts := append([]string{count, s.DescribeOrder()}, s.Filters...)
	if s.Search != "" {
		parts = append(parts, "/"+s.Search)
	}
	return strings.Join(parts, " · ")
}

// DescribeOrder says how the sentences are sorted, and by whose scores.
func (s *Selection) DescribeOrder() string {
	order := s.Order.Help
	if s.Order.paired {
		order = fmt.Sprintf("%s against %s, %s", Letter(s.System), Letter(s.Baseline), order)
	} else if s.Order.scored && len(s.Systems) > 1 {
		order = Letter(s.System) + "'s " + order
	}
	return order
}
