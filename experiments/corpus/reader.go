package corpus

import (
	"fmt"
	"regexp"
	"strconv"

	"anuvad/experiments/indic"
	"anuvad/experiments/scenes"
	"anuvad/experiments/textfile"
)

// A reader passes on the rows of one Source, in its own direction, once they have been checked.
type reader struct {
	Source
	visit         func(Row) error
	report        func(Problem)
	tags          map[string][]string // by image id
	kept, skipped int
	firstSkipped  Problem
	notEnglish    int  // kept rows whose English side is in an Indic script
	garbled       int  // kept rows whose Indic letters were lost to a wrong encoding
	anyWhole      bool // some row has text on both sides
	hasGaps       bool // blanks are usual, as between paragraphs or in a table of many languages
}

func (s Source) read(visit func(Row) error, report func(Problem)) error {
	tags, err := s.photoTags()
	if err != nil {
		return err
	}
	r := &reader{Source: s, visit: visit, report: report, tags: tags, hasGaps: !s.HasReferences()}
	readers := map[Format]func() error{Lines: r.readLines, Table: r.readTable, VisualGenome: r.readTable, Monolingual: r.readMonolingual, Generated: r.readScenes}
	switch err := readers[s.Format](); {
	case err != nil:
		return err
	case r.skipped > r.kept:
		return fmt.Errorf("corpus %s: %d of %d rows are unusable, so check its files and the order of its languages; the first is %s",
			s, r.skipped, r.skipped+r.kept, r.firstSkipped)
	case 2*r.notEnglish > r.kept:
		return fmt.Errorf("corpus %s: the English side of %d of %d rows is in an Indic script, so check the order of the languages in %s",
			s, r.notEnglish, r.kept, s.origin())
	case 2*r.garbled > r.kept:
		return fmt.Errorf("corpus %s: %d of %d rows in %s have ??? or à¤ for their Indic letters, as a wrong encoding leaves them; export the original again as CSV UTF-8",
			s, r.garbled, r.kept, s.origin())
	case r.kept == 0:
		return fmt.Errorf("corpus %s: no rows in %s", s, s.origin())
	case s.Split == Dev && s.HasReferences() && !s.Generated() && !r.anyWhole:
		return fmt.Errorf("corpus %s: every row of %s has a blank side; fill it in, or leave the set out", s, s.origin())
	}
	return nil
}

func (r *reader) readLines() error {
	for _, path := range r.paths() {
		if err := refusePipe(path); err != nil {
			return err
		}
	}
	return textfile.EachAligned(r.paths(), func(line int, texts []string) error {
		if line == 1 && r.namesLanguages(texts) {
			return r.notARow(record{line: line}, BadColumns, "the first line of each file only names its language")
		}
		return r.accept(newRow(line, texts))
	})
}

// namesLanguages knows "English" beside "Hindi" for a header, since neither translates the other.
func (r *reader) namesLanguages(texts []string) bool {
	return r.HasReferences() && roleOf(texts[0], r.Languages) == r.Languages[0] && roleOf(texts[1], r.Languages) == r.Languages[1]
}

func newRow(line int, texts []string) Row {
	row := Row{Source: texts[0], Line: line}
	if len(texts) > 1 {
		row.Target, row.More = texts[1], append([]string(nil), texts[2:]...)
	}
	return row
}

func (r *reader) readScenes() error {
	d := r.Direction()
	for i, scene := range scenes.Generate(r.Seed, r.Split) {
		r.kept++
		row := Row{Source: scene.Caption(d.From), Target: scene.Caption(d.To), Line: i + 1, Image: strconv.Itoa(scene.ID), Box: scene.Box(), Tags: scene.Tags()}
		if err := r.visit(row); err != nil {
			return err
		}
	}
	return nil
}

// garbled finds Indic letters that were saved in a Western encoding, or read in one and saved again.
var garbled = regexp.MustCompile(`\?\?|à[¤-µ]`)

// accept passes a row on, unless it is training data with a side that would teach the wrong thing. Latin text on the
// Indic side is no fault: names and signs are often left as they are.
func (r *reader) accept(row Row) error {
	if r.OwnTags == tagsInSentence {
		text := r.englishOf(&row)
		*text, row.Tags, _ = cutTags(*text)
	}
	if len(r.tags) > 0 {
		row.Tags = r.tags[TagKey(row.Image)]
	}
	texts := [2]string{row.Source, row.Target}
	for side, language := range r.Languages {
		p, unusable := Problem{File: r.Files[min(side, len(r.Files)-1)], Line: row.Line}, true
		switch text := texts[side]; {
		case blank(text):
			p.Fault, p.Detail = BlankText, fmt.Sprintf("the %s side is blank", indic.Name(language))
		case language != english:
			if !indic.HasIndic(text) && garbled.MatchString(text) {
				r.garbled++
			}
			continue
		case !indic.HasIndic(text):
			continue
		case indic.WrongScript(text, english):
			p.Fault, p.Detail = WrongScript, fmt.Sprintf("the English side is mostly in %s script", indic.MainScript(text))
		default:
			p.Fault, p.Detail, unusable = WrongScript, "the English side has Indic characters", false
		}
		if unusable && r.Split == Train {
			r.skip(p)
			return nil
		} else if unusable && p.Fault == WrongScript {
			r.notEnglish++
		}
		r.report(p)
	}
	r.kept++
	r.anyWhole = r.anyWhole || !blank(row.Source) && !blank(row.Target)
	return r.visit(row)
}

func (r *reader) skip(p Problem) {
	p.Skipped = true
	r.report(p)
	if r.hasGaps && p.Fault == BlankText {
		return
	}
	if r.skipped++; r.skipped == 1 {
		r.firstSkipped = p
	}
}
