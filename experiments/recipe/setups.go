package recipe

import (
	"cmp"
	"fmt"
	"slices"

	"anuvad/experiments/corpus"
)

// setup is one of the 2021 paper's four ways to put many languages in one model.
type setup struct {
	tags                     string
	intoEnglish, fromEnglish bool
}

var setups = map[string]setup{
	"no-tag":     {tags: "none", intoEnglish: true},
	"source-tag": {tags: "source", intoEnglish: true},
	"target-tag": {tags: "target", fromEnglish: true},
	"both-tags":  {tags: "both", intoEnglish: true, fromEnglish: true},
}

// checkedCell is the point's cell, with its setup applied and all that needs no data checked.
func (at point) checkedCell() (cell, error) {
	c, err := at.cell()
	if err != nil {
		return c, err
	}
	if c.Setup != "" {
		if err := oneOf("setup", c.Setup, "no-tag", "source-tag", "target-tag", "both-tags"); err != nil {
			return c, err
		}
		tags := setups[c.Setup].tags
		if _, given := at.values["model.language_tags"]; given && c.Model.LanguageTags != tags {
			return c, fmt.Errorf("setup = %q means model.language_tags = %q, not %q: leave one of them out", c.Setup, tags, c.Model.LanguageTags)
		}
		c.Model.LanguageTags = tags
	}
	if err := cmp.Or(c.Check(), within("data.hold_out.dev", c.Data.HoldOut.Dev, 0, 1e6), within("data.hold_out.test", c.Data.HoldOut.Test, 0, 1e6)); err != nil {
		return c, err
	}
	for name, declared := range c.Data.Corpora {
		if err := oneOf("data.corpora."+name+".tags", cmp.Or(declared.Tags, noTags), syntheticTags, noTags); err != nil {
			return c, err
		}
		key := "data.corpora." + name + ".weight"
		if _, given := at.values[key]; given {
			if err := within(key, declared.Weight, 0.001, 1000); err != nil {
				return c, err
			}
		}
	}
	for _, kind := range helperKinds {
		if _, err := at.helperSettings(kind); err != nil {
			return c, err
		}
	}
	if err := at.checkDistil(); err != nil {
		return c, err
	}
	for i, name := range at.phases {
		from := c.Phases[name].From
		if from == "" && i > 0 {
			from = at.phases[i-1]
		} else if from != "" && !slices.Contains(at.phases[:i], from) {
			return c, fmt.Errorf("phase.%s.from = %q must name an earlier phase: %s", name, from, show(at.phases[:i]))
		}
		settings, err := at.settings(c.Settings, name)
		if err = cmp.Or(err, settings.Check(), at.checkKind(c, name, from)); err != nil {
			return c, fmt.Errorf("phase %s: %w", name, err)
		}
	}
	return c, nil
}

// directions is what the cell's first phase learns. It is empty when a setup has none of those asked for.
func (c cell) directions(s shelf) []corpus.Direction {
	pairs := s.pairs()
	chosen, ok := setups[c.Setup]
	if !ok {
		if len(c.Directions) > 0 {
			return unique(c.Directions)
		}
		if hindi := (corpus.Direction{From: "en", To: "hi"}); s.generated && !c.Model.TagsTarget() && slices.Contains(pairs, hindi) && len(c.Data.Languages) == 0 {
			return []corpus.Direction{hindi} // the scenes stand in for one bilingual corpus
		}
		return pairs
	}
	var directions []corpus.Direction
	for _, pair := range pairs {
		if chosen.intoEnglish {
			directions = append(directions, pair.Reverse())
		}
	}
	if chosen.fromEnglish {
		directions = append(directions, pairs...)
	}
	return slices.DeleteFunc(directions, func(d corpus.Direction) bool { return len(c.Directions) > 0 && !slices.Contains(c.Directions, d) })
}

func unique(directions []corpus.Direction) []corpus.Direction {
	var once []corpus.Direction
	for _, direction := range directions {
		if !slices.Contains(once, direction) {
			once = append(once, direction)
		}
	}
	return once
}
