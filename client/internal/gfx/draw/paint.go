package draw

import "image"

// Paint carries out the list on a picture, as a GPU would on the screen. It is
// for clips, and for a window that has no GPU.
func (l *List) Paint(onto *Picture) {
	// A band stays in the processor's cache while layer after layer is painted on it.
	const bandRows = 32
	for y := 0; y < onto.Size.Y; y += bandRows {
		l.paintBand(onto, image.Rect(0, y, onto.Size.X, min(y+bandRows, onto.Size.Y)))
	}
}

func (l *List) paintBand(onto *Picture, band image.Rectangle) {
	onto.fill(band, l.Background)
	for i := range l.Ops {
		op := &l.Ops[i]
		if !op.Dst.Overlaps(band) {
			continue
		}
		if area := op.Dst.Intersect(band); op.Picture == nil {
			onto.fill(area, op.Color)
		} else {
			onto.copyFrom(area, op)
		}
	}
}

// replaces reports whether the op is a plain copy, which leaves nothing of what is beneath.
func (op *Op) replaces() bool {
	return op.Picture != nil && op.Picture.Opaque && op.Color == White && !op.Additive
}

func (p *Picture) row(x, y, width int) []uint32 { return p.Pixels[y*p.Size.X+x:][:width] }

func (p *Picture) fill(area image.Rectangle, color Color) {
	if area.Empty() {
		return
	}
	if color.A != opaque {
		p.tint(area, color)
		return
	}
	first, pixel := p.row(area.Min.X, area.Min.Y, area.Dx()), color.Pixel()
	for x := range first {
		first[x] = pixel
	}
	for y := area.Min.Y + 1; y < area.Max.Y; y++ {
		copy(p.row(area.Min.X, y, area.Dx()), first)
	}
}

// tint covers an area with a colour that is not opaque.
func (p *Picture) tint(area image.Rectangle, color Color) {
	share := shareOf(uint32(color.A))
	over := spread(color.Pixel()) * share
	for y := area.Min.Y; y < area.Max.Y; y++ {
		tintRow(p.row(area.Min.X, y, area.Dx()), whole-share, over)
	}
}

func tintRow(row []uint32, kept, over lanes) {
	// Most of what is dimmed is runs of one colour.
	last, result := uint32(0), over.pixel()
	for x, beneath := range row {
		if beneath != last {
			last, result = beneath, (spread(beneath)*kept + over).pixel()
		}
		row[x] = result
	}
}

func (p *Picture) copyFrom(area image.Rectangle, op *Op) {
	source := area.Min.Sub(op.Dst.Min).Add(op.Src)
	for y := range area.Dy() {
		to, from := p.row(area.Min.X, area.Min.Y+y, area.Dx()), op.Picture.row(source.X, source.Y+y, area.Dx())
		if op.replaces() {
			copy(to, from)
		} else {
			blendRow(to, from, op.Color, op.Additive)
		}
	}
}

func blendRow(to, from []uint32, tint Color, additive bool) {
	const white = 0xffffff
	tinted, opacity := spread(tint.Pixel()), shareOf(uint32(tint.A))
	for x, pixel := range from {
		share := shareOf(pixel>>24) * opacity / whole
		if share == 0 {
			continue
		}
		// Every glyph and sprite is a white mask, which needs no multiplying.
		color := tinted
		if pixel&white != white {
			color = spread(multiplied(pixel, tint))
		}
		if additive {
			to[x] = spread(to[x]).plus(color * share)
		} else {
			to[x] = (spread(to[x])*(whole-share) + color*share).pixel()
		}
	}
}

func multiplied(pixel uint32, by Color) uint32 {
	times := func(a, b uint8) uint8 { return uint8(uint32(a) * uint32(b) / opaque) }
	c := RGB(pixel)
	return Color{R: times(c.R, by.R), G: times(c.G, by.G), B: times(c.B, by.B)}.Pixel()
}
