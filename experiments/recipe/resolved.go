package recipe

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"anuvad/experiments/corpus"
	"anuvad/experiments/indic"
	"anuvad/experiments/photo"
	"anuvad/experiments/tomlfile"
)

// Format is the version of the run folder that this program writes, and the newest that it reads.
const Format = 1

// Resolved is one run's recipe with nothing left open: all that the engine needs.
type Resolved struct {
	Format  int       `toml:"format" json:"format"`
	Program string    `toml:"program" json:"program"` // the version of anuvad that created the run
	Created time.Time `toml:"created" json:"created"`
	Recipe  string    `toml:"recipe" json:"recipe"`
	// Notice is to be shown wherever the run's scores are, such as that its data is generated.
	Notice     string             `toml:"notice,omitempty" json:"notice,omitempty"`
	Directions []corpus.Direction `toml:"directions" json:"directions"`
	// Languages numbers the language tags. It is the first phase's, so that a later one keeps their meaning.
	Languages []string `toml:"languages" json:"languages"`
	// Parent is the run that this one continues, and SharedVocabulary the file that it shares with other cells. Both
	// are relative to the run's folder, and may be empty.
	Parent           string `toml:"parent,omitempty" json:"parent,omitempty"`
	SharedVocabulary string `toml:"shared_vocabulary,omitempty" json:"shared_vocabulary,omitempty"`
	// Members are the runs that an ensemble translates with, likewise. The first is its Parent.
	Members []string `toml:"members,omitempty" json:"members,omitempty"`

	Settings
	Labels Labels `toml:"labels" json:"labels"`

	// Sources holds every split. Each source is used in all the Directions that it serves.
	Sources []corpus.Source `toml:"source" json:"sources"`
	// VocabularySources is what the vocabulary is learnt from, both sides, each source once. A run with a parent has none.
	VocabularySources []corpus.Source `toml:"vocabulary_source,omitempty" json:"vocabulary_sources,omitempty"`
}

// Labels place a run in its experiment's table.
type Labels struct {
	Order int    `toml:"order" json:"order"` // in the plan, where parents come first
	Setup string `toml:"setup,omitempty" json:"setup,omitempty"`
	Phase string `toml:"phase,omitempty" json:"phase,omitempty"`
	Seed  int64  `toml:"seed" json:"seed"`
	// Helper marks a run that only makes synthetic rows for others, and so has no place in the table.
	Helper bool `toml:"helper,omitempty" json:"helper,omitempty"`
	// Matrix has the value of each listed key that bears on this run, other than seed and setup.
	Matrix map[string]string `toml:"matrix,omitempty" json:"matrix,omitempty"`
}

// System names a column of the table: all of the labels but the seed. It is "" for a run that has none.
func (l Labels) System() string {
	parts := []string{l.Setup, l.Phase}
	for _, key := range slices.Sorted(maps.Keys(l.Matrix)) {
		parts = append(parts, key+"="+l.Matrix[key])
	}
	return joinFilled(parts, " ")
}

func joinFilled(parts []string, separator string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// ReadResolved reads a run's recipe.toml.
func ReadResolved(path string) (Resolved, error) {
	text, err := tomlfile.Read(path)
	if err != nil {
		return Resolved{}, err
	}
	resolved, err := parseResolved(text)
	if err != nil {
		return Resolved{}, fmt.Errorf("%s: %w", path, err)
	}
	resolved.eachSource(func(source *corpus.Source) {
		if source.MadeInRun() || source.Detector != "" {
			source.Home = filepath.Dir(path)
		}
	})
	return resolved, nil
}

func parseResolved(text string) (Resolved, error) {
	// The format comes first, since a newer one may give other keys other types.
	var whole toml.Primitive
	meta, err := toml.Decode(text, &whole)
	if err != nil {
		return Resolved{}, err
	}
	var version struct{ Format int }
	if err := meta.PrimitiveDecode(whole, &version); err != nil {
		return Resolved{}, err
	}
	if version.Format > Format {
		return Resolved{}, fmt.Errorf("the run has format %d, and this anuvad reads up to %d: upgrade anuvad", version.Format, Format)
	} else if version.Format < 1 {
		return Resolved{}, fmt.Errorf("it has no format version, so it is not a run's recipe")
	}
	resolved := Resolved{Settings: Defaults()}
	if err := meta.PrimitiveDecode(whole, &resolved); err != nil {
		return Resolved{}, err
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		return Resolved{}, fmt.Errorf("unknown key %s", unknown[0])
	}
	return resolved, resolved.Check()
}

// Check refuses bad settings, and a model that could not know which language to write.
func (r Resolved) Check() error {
	if err := r.Settings.Check(); err != nil {
		return err
	}
	if len(r.Directions) == 0 {
		return fmt.Errorf("directions is empty")
	}
	if r.Model.Captions() {
		return r.checkCaptioner()
	}
	if r.Model.IsMBART() {
		return r.checkMBART()
	}
	var targets []string
	for _, direction := range r.Directions {
		if !slices.Contains(targets, direction.To) {
			targets = append(targets, direction.To)
		}
	}
	if len(targets) > 1 && !r.Model.TagsTarget() {
		return fmt.Errorf("one model would write %s with no tag to say which: set model.language_tags to target or both, per_direction to true, or directions to one",
			strings.Join(targets, ", "))
	}
	return nil
}

// TOML is the text of recipe.toml.
func (r Resolved) TOML() ([]byte, error) {
	text := bytes.NewBufferString("# Written by anuvad. To change a setting: anuvad resume RUN --set key=value\n")
	encoder := toml.NewEncoder(text)
	encoder.Indent = ""
	err := encoder.Encode(r)
	return text.Bytes(), err
}

// languagesOf lists the languages on either side, sorted.
func languagesOf(directions []corpus.Direction) []string {
	var languages []string
	for _, direction := range directions {
		languages = append(languages, direction.From, direction.To)
	}
	slices.Sort(languages)
	return slices.Compact(languages)
}

// Split returns the sources of one split that serve a direction.
func (r Resolved) Split(name string, direction corpus.Direction) []corpus.Source {
	return slices.DeleteFunc(slices.Clone(r.Sources), func(s corpus.Source) bool { return s.Split != name || !s.Serves(direction) })
}

// HeldOut lists the splits that are translated once training ends: dev, then the others.
func (r Resolved) HeldOut() []string {
	names := []string{corpus.Dev}
	for _, source := range r.Sources {
		if source.Split != corpus.Train && !slices.Contains(names, source.Split) {
			names = append(names, source.Split)
		}
	}
	return names
}

// HeldOutReferences is every held-out split's text in a language, as ReferenceKey writes it. Rows whose other side a
// model wrote can be matched by nothing else.
func (r Resolved) HeldOutReferences(language string) (map[string]bool, error) {
	held := map[string]bool{}
	for _, source := range r.Sources {
		d := source.Direction()
		if d.From == language {
			d = d.Reverse()
		}
		if source.Split == corpus.Train || !source.HasReferences() || d.To != language || !source.Serves(d) {
			continue
		}
		err := source.Each(d, func(row corpus.Row) error {
			for _, reference := range append([]string{row.Target}, row.More...) {
				held[ReferenceKey(reference)] = true
			}
			return nil
		}, nil)
		if err != nil {
			return nil, err
		}
	}
	return held, nil
}

// ReferenceKey is equal for sentences that differ only in spacing or in how a letter is encoded.
func ReferenceKey(sentence string) string {
	return strings.Join(strings.Fields(indic.Unify(sentence)), " ")
}

// Set is one split of a run's data.
type Set struct {
	corpus.Set
	Regions []photo.Region // one for each row, or nil if no row has one
}

// Load reads one split in one direction, its corpora joined in order. It is empty if the run has no such data.
func (r Resolved) Load(split string, direction corpus.Direction) (joined Set, err error) {
	sources := r.Split(split, direction)
	for _, source := range sources {
		set, err := source.Load(direction)
		if err != nil {
			return Set{}, err
		}
		joined.Rows = append(joined.Rows, set.Rows...)
		joined.Problems = append(joined.Problems, set.Problems...)
		if source.HasRegions() {
			joined.Regions = append(joined.Regions, source.Regions(set.Rows)...)
		} else if slices.ContainsFunc(sources, corpus.Source.HasRegions) {
			joined.Regions = append(joined.Regions, make([]photo.Region, len(set.Rows))...)
		}
	}
	return joined, nil
}
