package scenes

import (
	"fmt"
	"strings"
)

type pattern int

const (
	alone    pattern = iota // a big red ball
	phrase                  // a big red ball above a blue box
	sentence                // the red ball is above the blue box.
)

var patternMix = []pattern{alone, phrase, phrase, sentence, sentence}

// Caption describes the region in one of Languages, and is empty in any other.
func (s Scene) Caption(language string) string {
	subject, neighbour, r := s.Objects[0], s.Objects[1], s.relation
	// Each pattern draws on: 1 the size, 2 the subject, 3 the neighbour, 4 the relation, 5 the relation as predicate.
	fill := func(patterns [3]string, parts ...any) string { return fmt.Sprintf(patterns[s.pattern], parts...) }
	switch language {
	case "en":
		return fill([3]string{"a %[1]s %[2]s", "a %[1]s %[2]s %[4]s a %[3]s", "the %[2]s is %[4]s the %[3]s."},
			subject.size.en, subject.colour.en+" "+subject.kind.en, neighbour.colour.en+" "+neighbour.kind.en, r.en)
	case "hi":
		return fill([3]string{"एक %[1]s %[2]s", "%[3]s %[4]s एक %[1]s %[2]s", "%[2]s %[3]s %[4]s है।"},
			agree(subject.size.hi, subject.kind, false),
			agree(subject.colour.hi, subject.kind, false)+" "+subject.kind.hi.plain,
			agree(neighbour.colour.hi, neighbour.kind, true)+" "+neighbour.kind.hi.governed, r.hi)
	case "bn":
		return fill([3]string{"একটি %[1]s %[2]s", "%[3]s %[4]s একটি %[1]s %[2]s", "%[2]sটি %[3]s %[4]s আছে।"},
			subject.size.bn, subject.colour.bn+" "+subject.kind.bn.plain, neighbour.colour.bn+" "+neighbour.kind.bn.governed, r.bn)
	case "ml":
		return fill([3]string{"ഒരു %[1]s %[2]s", "%[3]s %[4]s ഒരു %[1]s %[2]s", "%[2]s %[3]s %[5]s."},
			subject.size.ml, subject.colour.ml+" "+subject.kind.ml.plain, neighbour.colour.ml+" "+neighbour.kind.ml.governed,
			r.ml, r.mlPredicate)
	}
	return ""
}

// agree inflects a Hindi adjective for its noun. Only those that end in ā change.
func agree(adjective string, k *kind, oblique bool) string {
	stem, inflects := strings.CutSuffix(adjective, "ा")
	switch {
	case inflects && k.feminine:
		return stem + "ी"
	case inflects && oblique:
		return stem + "े"
	}
	return adjective
}
