// Package typeset shapes Indic text with the Noto fonts and draws it as a picture, since terminals cannot.
package typeset

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"

	"anuvad/experiments/indic"
)

// scripts has the nine Indic scripts in the order of their Unicode blocks, and then Latin.
var scripts = indic.Scripts[:latin+1]

const (
	latin         = 9
	regularWeight = 400
)

// fontFile is a script's font in the folder, if it has one, under Debian's name for it or conda-forge's.
func fontFile(folder string, script indic.Script) string {
	if script == indic.Latin {
		script = ""
	}
	for _, form := range []string{"NotoSans%s-Regular.ttf", "NotoSans%s-VF.ttf", "NotoSerif%s-VF.ttf"} {
		path := filepath.Join(folder, fmt.Sprintf(form, script))
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

// FindFonts returns the first folder that has all ten fonts: $ANUVAD_FONTS if it is set; else fonts/ beside the
// program, or one of the folders where systems keep Noto.
func FindFonts() (string, error) {
	program, _ := os.Executable()
	home, _ := os.UserHomeDir()
	folders := []string{
		filepath.Join(filepath.Dir(program), "fonts"),
		filepath.Join(home, ".local/share/fonts"), filepath.Join(home, ".fonts"), filepath.Join(home, "Library/Fonts"),
		"/usr/share/fonts/truetype/noto", "/usr/share/fonts/noto", "/usr/share/fonts/google-noto",
	}
	if folder := os.Getenv("ANUVAD_FONTS"); folder != "" {
		folders = []string{folder}
	}
	for _, folder := range folders {
		if missingFont(folder) == "" {
			return folder, nil
		}
	}
	return "", fmt.Errorf("%s has no Noto font for %s; `make build` installs them, or set ANUVAD_FONTS to a folder that has them",
		folders[0], missingFont(folders[0]))
}

func missingFont(folder string) indic.Script {
	for _, script := range scripts {
		if fontFile(folder, script) == "" {
			return script
		}
	}
	return ""
}

// Fonts is a face for each script.
type Fonts [latin + 1]*font.Face

// LoadFonts reads the fonts that FindFonts finds.
func LoadFonts() (*Fonts, error) {
	folder, err := FindFonts()
	if err != nil {
		return nil, err
	}
	var (
		fonts  Fonts
		faults [len(fonts)]error
		group  sync.WaitGroup
	)
	for i, script := range scripts {
		group.Go(func() { fonts[i], faults[i] = loadFont(fontFile(folder, script)) })
	}
	group.Wait()
	for _, err := range faults {
		if err != nil {
			return nil, err
		}
	}
	return &fonts, nil
}

func loadFont(path string) (*font.Face, error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	// The outlines of other weights are most of a font's memory, and most of what the collector has to visit.
	face, err := regularFace(withoutTable(file, opentype.MustNewTag("gvar")))
	if err == nil && slices.ContainsFunc(face.Coords(), func(c font.VarCoord) bool { return c != 0 }) {
		face, err = regularFace(file)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a usable font; install it again: %w", path, err)
	}
	return face, nil
}

// withoutTable leaves a damaged font as it is, for its parser to refuse.
func withoutTable(file []byte, unwanted opentype.Tag) []byte {
	loader, err := opentype.NewLoader(bytes.NewReader(file))
	if err != nil {
		return file
	}
	var kept []opentype.Table
	for _, tag := range loader.Tables() {
		content, err := loader.RawTable(tag)
		if err != nil {
			return file
		} else if tag != unwanted {
			kept = append(kept, opentype.Table{Tag: tag, Content: content})
		}
	}
	return opentype.WriteTTF(kept)
}

func regularFace(file []byte) (*font.Face, error) {
	face, err := font.ParseTTF(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	// The variable Odia font starts at its thinnest, and swaps letters for variants from which it forms no conjuncts.
	face.GSUB.FeatureVariations = nil
	face.SetVariations([]font.Variation{{Tag: opentype.MustNewTag("wght"), Value: regularWeight}})
	return face, nil
}
