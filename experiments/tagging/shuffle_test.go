package tagging

import (
	"reflect"
	"testing"

	"pgregory.net/rapid"
)

func TestShuffleSwapsWholePhotos(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		images := append(rapid.SliceOf(rapid.StringMatching("[a-h]")).Draw(t, "images"), "a", "b")
		tags := make([][]string, len(images))
		for i, image := range images {
			tags[i] = []string{image}
		}
		shuffled, donors, takers := Shuffle(tags, images), map[string]string{}, map[string]string{}
		for i, image := range images {
			donors[image], takers[shuffled[i][0]] = shuffled[i][0], image
		}
		for i, image := range images {
			if donor := shuffled[i][0]; donor == image || donor != donors[image] || takers[donor] != image {
				t.Fatalf("%v got %v", images, shuffled)
			}
		}
		if !reflect.DeepEqual(shuffled, Shuffle(tags, images)) {
			t.Fatal("a second shuffle differs")
		}
	})
	if got := Shuffle([][]string{{"a"}, {"b"}}, nil); !reflect.DeepEqual(got, [][]string{{"b"}, {"a"}}) {
		t.Errorf("rows with no photo got %v", got)
	}
	if got := Shuffle([][]string{{"a"}, {"a"}}, []string{"1", "1"}); !reflect.DeepEqual(got, [][]string{nil, nil}) {
		t.Errorf("the only photo got %v", got)
	}
}
