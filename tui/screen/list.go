package screen

// List is a cursor over rows that scroll. Its zero value is ready. It learns its length and height when it is drawn,
// and asks only for the rows in sight.
type List struct {
	Cursor int
	// OnMove is called when a key, the wheel or a click has moved the cursor.
	OnMove func()
	// OnOpen is called for a click on the row that the cursor is already on.
	OnOpen func()
	// Quiet leaves the cursor's row unfilled, for rows that mark it themselves and for lists out of focus.
	Quiet bool

	length, top, page int
}

// Keys are the rows that move the cursor, to append to a screen's table.
func (l *List) Keys() []Key {
	return []Key{
		Bind("down", func() { l.Move(1) }, "down", "j"),
		Bind("up", func() { l.Move(-1) }, "up", "k"),
		Bind("page down", func() { l.Move(max(l.page, 1)) }, "pgdown", "ctrl+f", "ctrl+d"),
		Bind("page up", func() { l.Move(-max(l.page, 1)) }, "pgup", "ctrl+b", "ctrl+u"),
		Bind("first", func() { l.Move(-l.length) }, "home", "g"),
		Bind("last", func() { l.Move(l.length) }, "end", "G"),
	}
}

// SetLength tells the list how many rows it has, ahead of the next drawing, and keeps the cursor on one of them.
func (l *List) SetLength(length int) {
	l.length = length
	l.Cursor = max(min(l.Cursor, length-1), 0)
}

// Move moves the cursor down by rows, or up, as far as there are any.
func (l *List) Move(rows int) {
	from := l.Cursor
	l.Cursor += rows
	l.SetLength(l.length)
	if l.Cursor != from && l.OnMove != nil {
		l.OnMove()
	}
}

// Draw draws a list of one-row items, and takes the wheel and clicks.
func (l *List) Draw(c *Canvas, length int, draw func(row *Canvas, i int)) {
	l.DrawTall(c, length, func(int) int { return 1 }, draw)
}

// DrawTall is Draw for items of any height. The last in sight may get a shorter canvas than it asked for.
func (l *List) DrawTall(c *Canvas, length int, height func(i int) int, draw func(item *Canvas, i int)) {
	l.SetLength(length)
	if length == 0 {
		return
	}
	// highest is the first item of a full page that ends with the given one.
	highest := func(last int) int {
		for used := height(last); last > 0; last-- {
			if used += max(height(last-1), 1); used > c.H {
				break
			}
		}
		return last
	}
	l.top = max(min(l.top, l.Cursor), highest(l.Cursor))
	if length-l.top < c.H {
		l.top = min(l.top, highest(length-1))
	}
	c.OnWheel(l.Move)
	l.page = 0
	for i, y := l.top, 0; i < length && y < c.H; i++ {
		rows := max(height(i), 1)
		item := c.Sub(0, y, c.W, rows)
		if i == l.Cursor && !l.Quiet {
			item = item.Fill(c.Theme.Selected)
		}
		item.OnClick(func(int, int) { l.click(i) })
		draw(item, i)
		if y += rows; y <= c.H {
			l.page++
		}
	}
}

func (l *List) click(i int) {
	if i == l.Cursor && l.OnOpen != nil {
		l.OnOpen()
		return
	}
	l.Move(i - l.Cursor)
}
