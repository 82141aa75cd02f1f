package photo

import (
	"crypto/sha256"
	"io"

	"anuvad/experiments/scenes"
)

// Sum identifies a picture by its content, wherever it lies.
func Sum(path string) ([]byte, error) {
	sum := sha256.New()
	if scene, generated := scenes.Find(path); generated {
		sum.Write(scene.Draw().Pix)
		return sum.Sum(nil), nil
	}
	file, err := openFile(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	_, err = io.Copy(sum, file)
	return sum.Sum(nil), err
}
