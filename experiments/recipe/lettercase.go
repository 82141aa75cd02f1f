package recipe

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// namingTables have the user's own names for keys, which keep their letter case.
var namingTables = []string{"corpora", "roles", "splits"}

// lowerKeys lets a recipe write its keys in any letter case.
func lowerKeys(table map[string]any, areNames bool) error {
	for _, key := range slices.Sorted(maps.Keys(table)) {
		value, lower := table[key], strings.ToLower(key)
		if _, twice := table[lower]; !areNames && lower != key && twice {
			return fmt.Errorf("%s is also written in another letter case: keep one of the two", key)
		} else if !areNames {
			delete(table, key)
			table[lower] = value
		}
		inner, _ := value.([]map[string]any)
		if one, ok := value.(map[string]any); ok {
			inner = append(inner, one)
		}
		for _, table := range inner {
			if err := lowerKeys(table, !areNames && slices.Contains(namingTables, lower)); err != nil {
				return err
			}
		}
	}
	return nil
}
