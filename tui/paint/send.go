package paint

import (
	"image"
	"slices"
	"strings"

	"anuvad/themes"
	"anuvad/tui/graphics"
	"anuvad/tui/screen"
)

// sendWhole paints a picture over its blank cells.
func (p *Painter) sendWhole(pic picture, frame *screen.Frame) shownPicture {
	key := pic.pieceKey(pic.whole())
	p.send(key, pic.rect, pic.patches[0].Base, func() *image.Paletted { return p.render(pic, frame) })
	return shownPicture{pic.boxes(), []pictureKey{key}}
}

// send paints some cells with the picture that has a key. It is rendered only if the key is new.
func (p *Painter) send(key pictureKey, cells image.Rectangle, base themes.Style, render func() *image.Paletted) {
	if p.Terminal.Protocol() == graphics.Sixel {
		p.moveTo(cells.Min.X, cells.Min.Y)
		p.out.Write(p.pictures.get(key, func() []byte { return graphics.EncodeSixel(p.forSixel(render())) }))
		p.cursor = unknown
		return
	}
	id, stored := p.kitty.id(key)
	if !stored {
		p.out.Write(graphics.EncodeKitty(render(), id, cells.Size(), p.Terminal.Tmux != nil))
	}
	for row := range cells.Dy() {
		p.moveTo(cells.Min.X, cells.Min.Y+row)
		_, bg := p.pixels(base)
		p.setPen(themes.Style{Bg: bg})
		p.out.WriteString(graphics.KittyPlaceholders(id, row, cells.Dx()))
		p.cursor, p.pen = unknown, ""
	}
}

// Farewell is what to send last, so that the terminal frees the pictures that it holds.
func (p *Painter) Farewell() string {
	var out strings.Builder
	for id := 1; id <= p.kitty.highest; id++ {
		out.WriteString(graphics.ForgetKitty(id, p.Terminal.Tmux != nil))
	}
	return out.String()
}

// pictureCache keeps encoded pictures, so that scrolling back sets no type again.
type pictureCache struct {
	encoded map[pictureKey][]byte
	size    int
}

func (c *pictureCache) get(key pictureKey, encode func() []byte) []byte {
	const maxSize = 8 << 20
	if encoded, ok := c.encoded[key]; ok {
		return encoded
	}
	if c.encoded == nil || c.size > maxSize {
		*c = pictureCache{encoded: map[pictureKey][]byte{}}
	}
	encoded := encode()
	c.encoded[key], c.size = encoded, c.size+len(encoded)
	return encoded
}

// kittyStore knows which pictures the terminal holds, so that one that has only moved is not sent again.
type kittyStore struct {
	held    []heldPicture // the longest unused first
	highest int
}

type heldPicture struct {
	key pictureKey
	id  int
}

func (s *kittyStore) index(key pictureKey) int {
	return slices.IndexFunc(s.held, func(held heldPicture) bool { return held.key == key })
}

// id gives a picture's id, and whether the terminal already has it under that id.
func (s *kittyStore) id(key pictureKey) (id int, stored bool) {
	i := s.index(key)
	stored, id = i >= 0, len(s.held)+1
	if stored || len(s.held) == graphics.KittyIDs {
		i = max(i, 0)
		id = s.held[i].id
		s.held = slices.Delete(s.held, i, i+1)
	}
	s.held, s.highest = append(s.held, heldPicture{key, id}), max(s.highest, id)
	return id, stored
}

// keep marks a picture as used, if it is held, so that its id is not given away while it shows.
func (s *kittyStore) keep(key pictureKey) {
	if s.index(key) >= 0 {
		s.id(key)
	}
}

func (s *kittyStore) forget() { s.held = nil }
