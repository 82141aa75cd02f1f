// Package scenes generates the built-in data from a seed: pictures of one or two objects, with a box round one of them and
// its caption in English, Hindi, Bengali and Malayalam.
//
// A model has something to learn here. Word order and agreement differ among the languages; no combination of objects
// and colour in dev, test or challenge occurs in train; only the picture says whether "bat" flies or hits a ball; and
// most captions name the object outside the box. The picture settles the whole caption: its backdrop says whether that
// is a phrase or a sentence.
package scenes

import (
	"crypto/sha256"
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
)

// Side is the width and height of every picture, in pixels.
const Side = 192

// Languages lists the languages of the captions, English first.
var Languages = []string{"en", "hi", "bn", "ml"}

// Splits lists the splits. Every caption in challenge has the ambiguous word.
var Splits = []string{"train", "dev", "test", "challenge"}

// Places in Splits.
const (
	train = iota
	dev
	test
	challenge
)

var splitSizes = [...]int{train: 4000, dev: 100, test: 100, challenge: 100}

// Scene is one picture with one captioned region.
type Scene struct {
	ID      int       // unique among the splits of one seed
	Objects [2]Object // the one that the caption is about, then its neighbour

	relation *relation // of the first object to the second
	pattern  pattern
}

// Object is one thing in a picture.
type Object struct {
	Box image.Rectangle

	kind   *kind
	colour *colour
	size   *size
}

// Tag is the object's class, as a detector would name it. It tells the two kinds of bat apart.
func (o Object) Tag() string { return o.kind.tag }

// Box is the captioned region.
func (s Scene) Box() image.Rectangle { return s.Objects[0].Box }

// Shown lists the objects in the picture: the neighbour is there only if the caption names it.
func (s Scene) Shown() []Object {
	if s.pattern == alone {
		return s.Objects[:1]
	}
	return s.Objects[:]
}

// Tags lists the classes in the whole picture, alphabetically.
func (s Scene) Tags() (tags []string) {
	for _, object := range s.Shown() {
		tags = append(tags, object.Tag())
	}
	slices.Sort(tags)
	return tags
}

// Generate returns the scenes of one of Splits, the same for the same seed, and nil for any other split.
func Generate(seed int64, split string) []Scene {
	place := slices.Index(Splits, split)
	if place < 0 {
		return nil
	}
	random := rand.New(rand.NewPCG(uint64(seed), uint64(place)))
	var scenes []Scene
	for len(scenes) < splitSizes[place] {
		s := randomScene(random)
		if s.belongsTo(place, seed) {
			s.ID = (place+1)*idsPerSplit + len(scenes)
			scenes = append(scenes, s)
		}
	}
	return scenes
}

// belongsTo deals a tenth of the combinations to dev, a tenth to test and challenge, and the rest to train.
func (s Scene) belongsTo(split int, seed int64) bool {
	subject, neighbour := s.Objects[0], s.Objects[1]
	other, ambiguous := neighbour.kind.en, subject.kind.en == ambiguousWord
	if s.pattern == alone {
		other = subject.size.en
	} else if other == ambiguousWord {
		ambiguous = true
	}
	switch sha256.Sum256(fmt.Append(nil, seed, subject.colour.en, subject.kind.en, other))[0] % 10 {
	case 0:
		return split == dev
	case 1:
		return split == test || split == challenge && ambiguous
	}
	return split == train
}

func randomScene(random *rand.Rand) Scene {
	s := Scene{relation: pick(random, relations), pattern: *pick(random, patternMix)}
	for s.Objects[0].kind == nil || s.Objects[0].kind.en == s.Objects[1].kind.en {
		for i := range s.Objects {
			s.Objects[i] = Object{kind: pick(random, kinds), colour: pick(random, colours), size: pick(random, sizes)}
		}
	}
	// Each object has a quarter of the picture to itself, and the relation says which two quarters.
	const cell, jitter = Side / 2, 6
	along := s.relation.offset
	middle := image.Pt(cell, cell).Add(image.Pt(along.Y, along.X).Mul(random.IntN(cell+1) - cell/2))
	for i, towards := range []int{cell / 2, -cell / 2} {
		centre := middle.Add(along.Mul(towards)).Add(image.Pt(random.IntN(2*jitter+1)-jitter, random.IntN(2*jitter+1)-jitter))
		s.Objects[i].Box = image.Rectangle{centre, centre}.Inset(-s.Objects[i].size.pixels / 2)
	}
	return s
}

func pick[T any](random *rand.Rand, choices []T) *T { return &choices[random.IntN(len(choices))] }
