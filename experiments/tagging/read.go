package tagging

import "anuvad/experiments/corpus"

// Read gives each photo's first ten tags by image id, from a tag file or from Silo NLP's table of them.
func Read(path string) (map[string][]string, error) { return corpus.ReadTags(path) }
