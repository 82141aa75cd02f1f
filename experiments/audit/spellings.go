package audit

import (
	"cmp"
	"maps"
	"slices"

	"anuvad/experiments/indic"
)

// MixedSpelling is a kind of letter that one language's text encodes in more than one way, within a set or among sets.
type MixedSpelling struct {
	Language string `json:"language"`
	Kind     string `json:"kind"`
	Uses     []Use  `json:"uses"`
}

// Use is how one set writes letters of that kind.
type Use struct {
	Set       string         `json:"set"`
	Unified   int            `json:"unified"`   // letters in the form that training uses
	Otherwise int            `json:"otherwise"` // letters in any other
	Letters   []indic.Letter `json:"letters"`
}

func mixedSpellings(sets []*Set) []MixedSpelling {
	type key struct{ language, kind string }
	uses, mixed := map[key][]Use{}, map[key]bool{}
	firstForm := map[[2]string]string{} // by language and letter
	for _, set := range sets {
		for _, side := range set.Sides {
			byKind := map[key]Use{}
			for _, letter := range side.census.Letters() {
				k, name := key{side.Language, letter.Kind}, [2]string{side.Language, letter.Text}
				use := byKind[k]
				use.Set, use.Letters = set.Source.String(), append(use.Letters, letter)
				for _, form := range letter.Forms {
					use.Unified += form.Count * count(form.Unified)
					use.Otherwise += form.Count * count(!form.Unified)
					if firstForm[name] = cmp.Or(firstForm[name], form.Codes); firstForm[name] != form.Codes {
						mixed[k] = true
					}
				}
				byKind[k] = use
			}
			for k, use := range byKind {
				uses[k] = append(uses[k], use)
			}
		}
	}
	found := []MixedSpelling{}
	for _, k := range slices.SortedFunc(maps.Keys(mixed), func(a, b key) int {
		return cmp.Or(cmp.Compare(a.language, b.language), cmp.Compare(a.kind, b.kind))
	}) {
		found = append(found, MixedSpelling{k.language, k.kind, uses[k]})
	}
	return found
}
