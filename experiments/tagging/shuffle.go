package tagging

import "math/rand/v2"

// Shuffle gives each row the tags of another photo, the same on every call. Rows of one photo move together; a row with
// no image id is a photo of its own, and images may be nil. If there is only one photo, its rows get no tags.
func Shuffle(tags [][]string, images []string) [][]string {
	var firstRows []int // by photo
	photoOf, numbers := make([]int, len(tags)), map[string]int{}
	for row := range tags {
		image := ""
		if row < len(images) {
			image = images[row]
		}
		if _, seen := numbers[image]; !seen || image == "" {
			numbers[image], firstRows = len(firstRows), append(firstRows, row)
		}
		photoOf[row] = numbers[image]
	}
	random := rand.New(rand.NewPCG(1, 0))
	for i := len(firstRows) - 1; i > 0; i-- { // Sattolo's shuffle leaves nothing in its place
		j := random.IntN(i)
		firstRows[i], firstRows[j] = firstRows[j], firstRows[i]
	}
	shuffled := make([][]string, len(tags))
	if len(firstRows) > 1 {
		for row, photo := range photoOf {
			shuffled[row] = tags[firstRows[photo]]
		}
	}
	return shuffled
}
