package scenes

import (
	"fmt"
	"sync"
)

const (
	pathFormat  = "scenes:%d/%d"
	idsPerSplit = 100_000
)

// Path stands for a scene's picture wherever a photo's path would.
func Path(seed int64, id int) string { return fmt.Sprintf(pathFormat, seed, id) }

// generated keeps the splits that Find has needed, by seed and place.
var generated sync.Map

// Find returns the scene that a Path names.
func Find(path string) (Scene, bool) {
	var seed int64
	var id int
	if _, err := fmt.Sscanf(path, pathFormat, &seed, &id); err != nil || path != Path(seed, id) {
		return Scene{}, false
	}
	place, index := id/idsPerSplit-1, id%idsPerSplit
	if place < 0 || place >= len(Splits) || index >= splitSizes[place] {
		return Scene{}, false
	}
	split, _ := generated.LoadOrStore([2]int64{seed, int64(place)}, sync.OnceValue(func() []Scene { return Generate(seed, Splits[place]) }))
	return split.(func() []Scene)()[index], true
}
