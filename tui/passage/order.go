package passage

import (
	"fmt"
	"slices"

	"anuvad/experiments/analysis"
	"anuvad/tui/screen"
)

// PickOrder offers the orders that a selection can be sorted in, and gives done the name of the one that is picked.
func PickOrder(host *screen.Host, selection *analysis.Selection, done func(name string)) {
	orders := selection.Orders()
	var choices []string
	for _, order := range orders {
		choices = append(choices, fmt.Sprintf("%-9s%s", order.Name, order.Help))
	}
	current := slices.IndexFunc(orders, func(o analysis.Order) bool { return o.Name == selection.Order.Name })
	host.Pick("Sort", choices, current, func(choice int) { done(orders[choice].Name) })
}
