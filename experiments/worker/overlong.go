package worker

import (
	"anuvad/experiments/corpus"
	"anuvad/experiments/run"
)

// overlong counts the outputs that lost something to a limit on length, so that the run can say so.
type overlong struct{ unfinished, partlyRead int }

// translate translates with the recipe's own settings.
func (o *overlong) translate(s *system, d corpus.Direction, inputs []input) ([]string, error) {
	translations, err := s.translate(d, inputs, 0, 0)
	texts := make([]string, len(translations))
	for i, translation := range translations {
		if texts[i] = translation.Text; translation.Unfinished {
			o.unfinished++
		}
		if s.recipe.Model.WritesObjectTags() && len(s.read(inputs[i])) > s.model.longest() {
			o.partlyRead++
		}
	}
	return texts, err
}

func (o overlong) note(job *run.Job, what string) error {
	if o.unfinished > 0 {
		if err := note(job, "%s: %d outputs were cut at the length limit, decode.max_pieces", what, o.unfinished); err != nil {
			return err
		}
	}
	if o.partlyRead == 0 {
		return nil
	}
	return note(job, "%s: %d rows are longer than model.positions, so their tags come from their beginnings", what, o.partlyRead)
}
