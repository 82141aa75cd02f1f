package graphics

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"sync"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/kitty"
)

// KittyIDs is how many pictures a terminal is asked to hold. Ids from 1 to this fit a 256-colour foreground, which
// is how a placeholder names its picture, and which tmux never rounds.
const KittyIDs = 255

// EncodeKitty returns the sequences that store a picture under an id, to be shown over that many cells wherever its
// placeholders are written.
func EncodeKitty(picture image.Image, id int, cells image.Point, throughTmux bool) []byte {
	var file, out bytes.Buffer
	_ = pngEncoder.Encode(&file, picture) // to memory, of a picture that is not empty
	const perChunk = kitty.MaxChunkSize / 4 * 3
	options := fmt.Sprintf("a=T,U=1,f=100,i=%d,p=1,c=%d,r=%d,", id, cells.X, cells.Y)
	for file.Len() > 0 {
		chunk := base64.StdEncoding.AppendEncode(nil, file.Next(perChunk))
		out.WriteString(kittyCommand(chunk, fmt.Sprintf("%sq=2,m=%d", options, min(file.Len(), 1)), throughTmux))
		options = ""
	}
	return out.Bytes()
}

// ForgetKitty returns the sequence that frees a stored picture.
func ForgetKitty(id int, throughTmux bool) string {
	return kittyCommand(nil, fmt.Sprintf("a=d,d=I,i=%d,q=2", id), throughTmux)
}

// KittyPlaceholders returns the text that shows one row of a stored picture. It changes the foreground colour.
//
// A cell that does not name its row and column takes them from the cell on its left, which another picture may come to
// cover. So each names its own, as far as there are diacritics to count with.
func KittyPlaceholders(id, row, columns int) string {
	const diacritics = 297
	text := fmt.Appendf(nil, "\x1b[38;5;%dm", id)
	for column := range columns {
		text = utf8.AppendRune(text, kitty.Placeholder)
		if column < diacritics {
			text = utf8.AppendRune(utf8.AppendRune(text, kitty.Diacritic(row)), kitty.Diacritic(column))
		}
	}
	return string(text)
}

func kittyCommand(payload []byte, options string, throughTmux bool) string {
	command := ansi.KittyGraphics(payload, options)
	if throughTmux {
		return ansi.TmuxPassthrough(command)
	}
	return command
}

// pngEncoder keeps its compressor between pictures: making one takes longer than packing a line of text.
var pngEncoder = png.Encoder{BufferPool: &pngBuffers{}}

type pngBuffers struct{ pool sync.Pool }

func (b *pngBuffers) Put(buffer *png.EncoderBuffer) { b.pool.Put(buffer) }

func (b *pngBuffers) Get() *png.EncoderBuffer {
	buffer, _ := b.pool.Get().(*png.EncoderBuffer)
	return buffer
}
