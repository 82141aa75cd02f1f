package corpus

import (
	"cmp"
	"fmt"
	"slices"

	"anuvad/experiments/indic"
)

// DeclareMonolingual describes a file in one language that is to be translated into English. With no languages named,
// its script tells.
func DeclareMonolingual(corpus string, languages []string, path string) (Source, error) {
	languages = slices.DeleteFunc(slices.Clone(languages), func(language string) bool { return language == english })
	if isFolder(path) {
		return Source{}, fmt.Errorf("%s is a folder: name the one file, with a sentence on each line", path)
	}
	t, err := inspectTable(path, languages)
	if err != nil {
		return Source{}, err
	}
	if len(languages) == 0 {
		if languages, err = t.languages(nil); err != nil {
			return Source{}, err
		}
		languages = slices.DeleteFunc(languages, func(language string) bool { return language == english || language == "" })
	}
	if len(languages) != 1 {
		return Source{}, fmt.Errorf(`%s is not plainly in one language other than English: give the target-language text, or name its language, as in languages = ["hi"]`, path)
	} else if len(t.roles) > 1 && t.header == nil {
		return Source{}, fmt.Errorf("%s has several columns and no header; %w", path, errUnnamedColumns)
	}
	s := Source{Corpus: corpus, Split: Train, Languages: []string{english, languages[0]}, Format: Monolingual, Files: []string{path}, Weight: 1}
	return s, s.Validate()
}

// readMonolingual gives rows with no Source.
func (r *reader) readMonolingual() error {
	alone := r.Source
	alone.Languages, alone.Format = r.Languages[1:], Lines
	t, err := inspectTable(r.Files[0], alone.Languages)
	if err != nil {
		return err
	} else if len(t.roles) > 1 {
		alone.Format = Table
	}
	return alone.read(func(row Row) error {
		if language := alone.Languages[0]; indic.WrongScript(row.Source, language) {
			detail := fmt.Sprintf("the line is in %s script, so it is not %s", cmp.Or(indic.MainScript(row.Source), "no"), indic.Name(language))
			r.skip(Problem{File: r.Files[0], Line: row.Line, Fault: WrongScript, Detail: detail})
			return nil
		}
		r.kept++
		return r.visit(Row{Target: row.Source, Line: row.Line})
	}, r.report)
}
