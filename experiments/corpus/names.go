package corpus

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"anuvad/experiments/indic"
	"anuvad/experiments/textfile"
)

// What the names of files and folders say about their contents.

var splitWords = map[string]string{
	"train": Train, "training": Train,
	"dev": Dev, "valid": Dev, "val": Dev, "validation": Dev, "development": Dev, "newsdev": Dev, "dtest": Dev,
	"test": Test, "testing": Test, "tst": Test, "newstest": Test, "etest": Test, "devtest": "devtest",
	"challenge": Challenge, "chtest": Challenge, "ctest": Challenge,
	"eval": "eval", "evaluation": "eval", "heldout": "heldout", "holdout": "heldout",
}

// splitsIn lists the splits that a name mentions, also as in testset and TestData.
func splitsIn(name string) (splits []string) {
	for _, word := range words(name) {
		if split, ok := splitWords[strings.TrimSuffix(strings.TrimSuffix(word, "set"), "data")]; ok {
			splits = append(splits, split)
		}
	}
	return splits
}

// splitNamed is the last split that a name mentions, but for challenge-test-set.
func splitNamed(name string) (string, bool) {
	switch splits := splitsIn(name); {
	case len(splits) == 0:
		return "", false
	case slices.Contains(splits, Challenge):
		return Challenge, true
	default:
		return splits[len(splits)-1], true
	}
}

// splitOf goes by the file's name, then by its folders' up to the root. Anything else is training data. The root
// counts only if it is called just that: my-test may well be someone's trial with a whole corpus.
func splitOf(path, root string) string {
	if split, ok := splitNamed(filepath.Base(path)); ok {
		return split
	}
	for folder := filepath.Dir(path); len(folder) > len(root); folder = filepath.Dir(folder) {
		if slices.Contains(splitsIn(filepath.Base(folder)), Train) {
			return Train
		} else if split, ok := splitNamed(filepath.Base(folder)); ok {
			return split
		}
	}
	return cmp.Or(splitWords[strings.ToLower(filepath.Base(root))], Train)
}

// structural reports whether a name tells only a split or languages, like "dev_test" or "en-hi".
func structural(name string) bool {
	return !slices.ContainsFunc(words(name), func(word string) bool {
		_, isLanguage := languageNamed(word, nil)
		return !isLanguage && splitsIn(word) == nil && word != "finalrepo"
	})
}

// corpusOf is the start of the file's name (pmindia.v1.hi-en.tsv), or else of the nearest folder that says more than
// a split or languages (train/pmi/en-hi/train.en).
func corpusOf(path string) string {
	name, _, _ := strings.Cut(filepath.Base(path), ".")
	if _, namesSplit := splitNamed(name); !namesSplit && !structural(name) {
		return strings.ToLower(name)
	}
	for folder := filepath.Dir(path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if name := filepath.Base(folder); !structural(name) {
			return strings.ToLower(name)
		}
	}
	return "corpus"
}

// A lineFile is named like dev.hi or dev_hi.txt; a further reference has a number, as in dev.hi2 or dev.hi.2.
type lineFile struct{ path, stem, language, number string }

var lineFileName = regexp.MustCompile(`(?i)^(?:(.*)[._-])?([a-z]+)(?:\.?(\d+))?$`)

// notLanguages are file endings that happen to be language codes. A recipe can still name such files.
var notLanguages = []string{"sh", "ps", "ts", "so", "rm", "pt", "pl"}

func parseLineFile(path string, expected []string) (lineFile, bool) {
	name := filepath.Base(textfile.PlainName(path))
	if ending := filepath.Ext(name); strings.EqualFold(ending, ".txt") {
		name = strings.TrimSuffix(name, ending)
	}
	parts := lineFileName.FindStringSubmatch(name)
	if parts == nil || slices.Contains(notLanguages, parts[2]) && !slices.Contains(expected, parts[2]) {
		return lineFile{}, false
	}
	language, ok := languageNamed(parts[2], expected)
	return lineFile{path, strings.ToLower(parts[1]), language, parts[3]}, ok
}

// languagesIn lists the built-in languages that a file's name mentions, then those that its folder's does.
func languagesIn(path string) []string {
	var codes []string
	for _, word := range slices.Concat(words(filepath.Base(path)), words(filepath.Base(filepath.Dir(path)))) {
		if code, ok := indic.Code(word); ok {
			codes = append(codes, code)
		}
	}
	return codes
}
