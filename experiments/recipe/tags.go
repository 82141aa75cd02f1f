package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"anuvad/experiments/corpus"
)

// DefaultDetector tags the photos that no tag file is given for.
const DefaultDetector = "facebook/detr-resnet-50"

// What data.corpora.NAME.tags may say of a corpus that has none.
const (
	syntheticTags = "synthetic"
	noTags        = "none"
)

// withTags is the shelf as a model that reads or writes tags sees it: each source that names photos is given their tags.
func (s shelf) withTags(d data) (shelf, error) {
	if len(d.Tags) > 0 && d.Detector != "" {
		return s, errors.New("data.tags and data.detector both say where the tags come from: leave one out")
	}
	s.sources = slices.Clone(s.sources)
	joined := false
	for i := range s.sources {
		source := &s.sources[i]
		if !source.NamesPhotos() || d.tagsOf(source.Corpus) != "" {
			continue
		}
		source.TagFiles, joined = d.Tags, true
		if d.Detector != "" {
			source.Detector = d.Detector
		} else if len(d.Tags) == 0 && !source.HasTags() {
			if source.TagFiles = source.NearbyTags(); !source.HasTags() && source.HasRegions() {
				source.Detector = DefaultDetector
			}
		}
	}
	if !joined && (len(d.Tags) > 0 || d.Detector != "") {
		return s, errors.New("data.tags and data.detector are for rows with image ids, as a Visual Genome has: give one with --data")
	}
	return s, nil
}

// dropUntaggedSplits keeps only the training text of corpora without real tags, in each language pair where another
// corpus can give a dev set. Synthetic tags are made from the reference, so nothing may be scored with them. It does so
// for any model, so that a run, its helpers and its text-only baseline hold out the same rows.
func (s *shelf) dropUntaggedSplits(d data) {
	var pairs []corpus.Direction
	for _, source := range s.sources {
		if d.keepsOwnTags(source) && source.HasReferences() && (source.Split == corpus.Train || source.Split == corpus.Dev) {
			pairs = append(pairs, source.Direction(), source.Direction().Reverse())
		}
	}
	s.sources = slices.DeleteFunc(s.sources, func(source corpus.Source) bool {
		return source.Split != corpus.Train && d.tagsOf(source.Corpus) != "" && slices.ContainsFunc(pairs, source.Serves)
	})
}

// keepsOwnTags reports whether a source is parallel text that the recipe does not mark as lacking tags.
func (d data) keepsOwnTags(source corpus.Source) bool {
	return d.tagsOf(source.Corpus) == "" && !d.isMonolingual(source.Corpus)
}

func (d data) tagsOf(corpus string) string {
	if declared := d.Corpora[corpus]; declared != nil {
		return declared.Tags
	}
	return ""
}

// refuseUntagged refuses training text that has no tags, unless the recipe says what to do about that.
func (d data) refuseUntagged(run Resolved) error {
	for _, source := range run.Sources {
		switch {
		case run.Model.ObjectTags == "none" || source.HasTags():
		case run.Model.WritesObjectTags():
			return fmt.Errorf("%s has no object tags to learn from: give a Visual Genome with its tags or its photos", source)
		case d.tagsOf(source.Corpus) == "":
			return fmt.Errorf("%[1]s has only text, and the model reads object tags: add --set data.corpora.%[2]s.tags=%[3]s to have them guessed, or =%[4]s to go without",
				source, source.Corpus, syntheticTags, noTags)
		}
	}
	return nil
}

// checkTags refuses a source most of whose photos would have no tags.
func (l *library) checkTags(source corpus.Source) error {
	_, err := remember(l, identity("tags", source), func() (struct{}, error) {
		if source.Detector != "" {
			return struct{}{}, l.checkPhotosToTag(source.Original())
		}
		c, err := source.Original().TagCoverage()
		if err == nil && 2*c.Lacking > c.Photos {
			err = fmt.Errorf("%d of the %d photos of %s have no line in %s; the first is %s. Give these photos' tags with --set data.tags=FILE, which anuvad tag --data DIR --out FILE writes",
				c.Lacking, c.Photos, source, strings.Join(source.TagFiles, " or "), c.First)
		}
		return struct{}{}, err
	})
	return err
}

func (l *library) checkPhotosToTag(source corpus.Source) error {
	rows, err := l.rows(source)
	found, noPhotos := l.photoRows(source)
	if err == nil && (noPhotos != nil || 2*found < rows) {
		return fmt.Errorf("%s has no tag file, and photos to tag for only %d of its %d rows: add --set data.tags=FILE, or --set data.images=DIR", source, found, rows)
	}
	return err
}

// moveTags points the sources that have tag files at others with the same content.
func (r *Resolved) moveTags(files []string) error {
	var err error
	matched := false
	r.eachSource(func(source *corpus.Source) {
		if len(source.TagFiles) > 0 {
			source.TagFiles, matched = files, true
			err = cmp.Or(err, source.VerifyTags())
		}
	})
	if !matched {
		return unmatchedError("data.tags says where a tag file has moved, and none was read here: for other tags, train anew")
	}
	return err
}

// followTags finds the tag file that has moved with a source's text.
func followTags(source *corpus.Source) {
	moved := *source
	if moved.TagFiles = source.NearbyTags(); source.TagChecksum != "" && moved.VerifyTags() == nil {
		*source = moved
	}
}
