package recipe

import (
	"cmp"
	"fmt"
	"slices"

	"anuvad/experiments/corpus"
)

func (d data) isMonolingual(name string) bool {
	return d.Corpora[name] != nil && d.Corpora[name].IsMonolingual
}

func (c declared) monolingualSources(name string) ([]corpus.Source, error) {
	if c.Path != "" || len(slices.Concat(c.Train, c.Dev, c.Test, c.Challenge))+len(c.Splits) > 0 {
		return nil, fmt.Errorf("it has monolingual text and parallel text: give each a corpus of its own")
	}
	if c.Monolingual == "" {
		return nil, nil
	}
	source, err := corpus.DeclareMonolingual(name, c.Languages, c.Monolingual)
	if err != nil {
		return nil, err
	}
	return []corpus.Source{source.TranslatedWith("")}, nil
}

// checkMonolingual refuses text in a language that nothing else trains.
func (s shelf) checkMonolingual() error {
	for _, text := range s.sources {
		parallel := func(other corpus.Source) bool {
			return other.Format != corpus.Monolingual && other.Serves(text.Direction())
		}
		if text.Format == corpus.Monolingual && !slices.ContainsFunc(s.sources, parallel) {
			return fmt.Errorf("%s is in %s, and the data has no %s pairs: give text in its target language, or say which this is with --set data.corpora.%s.languages=CODE",
				text.Files[0], text.Languages[1], text.Direction(), text.Corpus)
		}
	}
	return nil
}

// scenesAs is the training text of the built-in scenes, in the part of a corpus that is to have synthetic rows.
func scenesAs(name string, monolingual bool) (sources []corpus.Source) {
	for _, source := range corpus.Scenes(1) {
		if source.Corpus = name; monolingual {
			source = source.TranslatedWith("")
		}
		if source.Split == corpus.Train {
			sources = append(sources, source)
		}
	}
	return sources
}

// moveMonolingual points a corpus of monolingual text at a file with the same content.
func (r *Resolved) moveMonolingual(name, file string) (err error) {
	matched := false
	r.eachSource(func(source *corpus.Source) {
		if source.Corpus == name && source.Format == corpus.Monolingual {
			source.Files, matched = []string{file}, true
			err = cmp.Or(err, source.Verify())
		}
	})
	if !matched {
		return unmatchedError(fmt.Sprintf("data.corpora.%s.monolingual says where a file has moved, and there is no monolingual corpus %[1]s here: for other text, train anew", name))
	}
	return err
}
