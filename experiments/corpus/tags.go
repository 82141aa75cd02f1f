package corpus

import "strings"

// TagSeparator stands between a sentence and its photo's tags, of which a model reads at most MostTags.
const (
	TagSeparator = "##"
	MostTags     = 10
)

// SplitTags reads tags that stand between commas.
func SplitTags(text string) (tags []string) {
	for tag := range strings.SplitSeq(text, ",") {
		if tag = strings.TrimSpace(tag); tag != "" {
			tags = append(tags, tag)
		}
	}
	return tags
}

// FirstTags is those of tags that a model reads.
func FirstTags(tags []string) []string { return tags[:min(len(tags), MostTags)] }
