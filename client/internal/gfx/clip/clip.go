// Package clip turns draw lists into an animated GIF, with no display. However long
// the clip, it holds one frame at a time. It must never know about the game.
package clip

import (
	"image"
	"iter"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
)

// FramePeriod gives 25 frames a second. A GIF counts in hundredths, so it cannot have 30 or 60.
const FramePeriod = 40 * time.Millisecond

// surveyEvery is how many frames apart those are that choose the colours. Every effect lasts longer.
const surveyEvery = 4

// Encode returns a GIF that loops. It goes through the frames twice: once to choose
// its colours, and once to paint in them.
func Encode(size image.Point, frames iter.Seq[*draw.List]) ([]byte, error) {
	picture := draw.NewPicture(size)
	colors := survey(picture, frames)
	file := newGIF(size, colors.palette())
	shown := image.NewPaletted(image.Rectangle{Max: size}, nil)
	changes := image.NewPaletted(shown.Rect, nil)
	for frame := range frames {
		frame.Paint(picture)
		if err := file.addFrame(changes, update(shown, changes, picture, colors)); err != nil {
			return nil, err
		}
		giveWay()
	}
	return file.end(), nil
}

func survey(picture *draw.Picture, frames iter.Seq[*draw.List]) *colorTable {
	seen, index := census{}, 0
	for frame := range frames {
		if index%surveyEvery == 0 {
			frame.Paint(picture)
			seen.add(picture)
			giveWay()
		}
		index++
	}
	return seen.table()
}

// update brings shown into line with a picture. It leaves in changes the pixels that
// differ, with the rest transparent, and returns the area that holds them. That is
// what makes a clip small: most of a maze stands still.
func update(shown, changes *image.Paletted, picture *draw.Picture, colors *colorTable) (area image.Rectangle) {
	clear(changes.Pix)
	for i, pixel := range picture.Pixels {
		index := colors.nearest(pixel)
		if index == shown.Pix[i] {
			continue
		}
		shown.Pix[i], changes.Pix[i] = index, index
		x, y := i%picture.Size.X, i/picture.Size.X
		area = area.Union(image.Rect(x, y, x+1, y+1))
	}
	if area.Empty() {
		return image.Rect(0, 0, 1, 1) // a frame cannot be empty
	}
	return area
}
