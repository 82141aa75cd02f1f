package worker

import (
	"context"
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"anuvad/engine/checkpoint"
	"anuvad/engine/subword"
	"anuvad/experiments/hub"
	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
	"anuvad/models/mbart"
	"anuvad/models/mbart/spec"
	"anuvad/models/transformer"
)

// pretrainedConfigPath is the run's own copy of its mBART's config.json.
func pretrainedConfigPath(r run.Run) string { return filepath.Join(r.Dir, "pretrained.json") }

// pretrainedFile reads a file of the mBART, which is downloaded if need be.
func pretrainedFile(ctx context.Context, model recipe.Model, name string) ([]byte, error) {
	weights, err := model.FetchMBART(ctx, hub.Options{})
	if err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(filepath.Dir(weights), name))
}

// keepPretrainedFiles gives the run all of its mBART but the weights.
func keepPretrainedFiles(ctx context.Context, job *run.Job) error {
	model := job.Resolved.Model
	if _, err := keep(pretrainedConfigPath(job.Run), func() ([]byte, error) { return pretrainedFile(ctx, model, spec.ConfigFile) }); err != nil {
		return err
	}
	return keepInherited(job, func() ([]byte, error) {
		pieces, err := pretrainedFile(ctx, model, spec.PiecesFile)
		if err != nil || !job.Resolved.Vocabulary.Trim {
			return pieces, err
		}
		wanted, err := scriptsOf(ctx, job.Resolved)
		if err != nil {
			return nil, err
		}
		return subword.Trim(pieces, wanted)
	})
}

// scriptsOf accepts ASCII, the usual punctuation, each character of the training text, and the rest of its Indic scripts.
func scriptsOf(ctx context.Context, resolved recipe.Resolved) (func(rune) bool, error) {
	const firstIndic, lastIndic, blockSize = 0x900, 0xDFF, 0x80
	seen, blocks := map[rune]bool{}, map[rune]bool{0: true}
	err := eachVocabularySentence(ctx, resolved, func(sentence string) {
		for _, r := range norm.NFKC.String(sentence) { // as the pieces are
			if seen[r] = true; r >= firstIndic && r <= lastIndic {
				blocks[r/blockSize] = true
			}
		}
	})
	return func(r rune) bool {
		return seen[r] || blocks[r/blockSize] || r < 0x2100 && unicode.In(r, unicode.P, unicode.Sc)
	}, err
}

// pretrained is an mBART, whose first weights are its checkpoint's.
type pretrained struct {
	translator
	recipe     recipe.Model
	vocabulary *subword.Vocabulary
}

// openMBART declares the model and, if it is frozen, reads the weights that the run does not hold.
func (s *system) openMBART(ctx context.Context, r run.Run) error {
	described, err := spec.Read(pretrainedConfigPath(r))
	if err != nil {
		return err
	}
	for i, language := range s.recipe.Languages {
		if s.languages[i], err = mbart.CodeOf(s.vocabulary, language); err != nil {
			return err
		}
	}
	shape, c := s.recipe.Model, mbart.Configure(described)
	c.Vocabulary, c.Dropout = s.vocabulary.Size(), shape.Dropout
	p := pretrained{translator{transformer.New(c)}, shape, s.vocabulary}
	if s.model = p; shape.Tune == "all" {
		return nil
	}
	p.Freeze(map[string]int{"lora": shape.LoRARank}[shape.Tune])
	if err := p.Base.Allocate(s.backend); err != nil {
		return err
	}
	sum, err := p.read(ctx)
	if err != nil {
		return err
	}
	return pin(r, "pretrained", sum, fmt.Sprintf(
		"the weights of %s are not those that %s was made with: resume it with --set model.pretrained=FOLDER", shape.Pretrained, r.Name))
}

func (p pretrained) initialise(seed uint64, task *examples) error {
	if p.Parameters != p.Base {
		return p.translator.initialise(seed, task)
	}
	_, err := p.read(context.Background())
	return err
}

// read fills the Base from the checkpoint, and returns a checksum of it.
func (p pretrained) read(ctx context.Context) (sum string, err error) {
	path, err := p.recipe.FetchMBART(ctx, hub.Options{})
	if err != nil {
		return "", err
	}
	piecesPath := filepath.Join(filepath.Dir(path), spec.PiecesFile)
	whole, err := openPieces(piecesPath, mbart.OpenPieces)
	if err != nil {
		return "", err
	}
	defer whole.Close()
	numbers, found := mbart.Numbers(p.vocabulary, whole)
	if !found {
		return "", fmt.Errorf("%s does not have the run's pieces: resume it with --set model.pretrained=FOLDER", piecesPath)
	}
	err = p.Base.Edit(func(values []float32) error {
		err := mbart.Read(path, p.Model, values, numbers)
		sums := sha256.New() // of each array's CRC, as hashing gigabytes would slow every start
		for _, parameter := range p.Base.All {
			fmt.Fprintln(sums, crc32.ChecksumIEEE(checkpoint.BytesOf(parameter.Of(values))))
		}
		sum = fmt.Sprintf("%x", sums.Sum(nil))
		return err
	})
	return sum, err
}
