package clip

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
)

const (
	// paletteSize is the most colours that a GIF has. The first is transparent.
	paletteSize = 256
	transparent = 0
	// shadeBits is how many of each channel's bits tell two colours apart.
	shadeBits = 6
)

// A shade is a colour without its least bits.
type shade uint32

func shadeOf(pixel uint32) shade {
	const drop, mask = 8 - shadeBits, 1<<shadeBits - 1
	return shade(pixel>>(16+drop)&mask<<(2*shadeBits) | pixel>>(8+drop)&mask<<shadeBits | pixel>>drop&mask)
}

// rgb is a colour's channels, each from 0 to 255.
type rgb [3]float64

func rgbOf(pixel uint32) rgb {
	c := draw.RGB(pixel)
	return rgb{float64(c.R), float64(c.G), float64(c.B)}
}

// A census counts the shades of some pictures.
type census map[shade]*sample

// A sample is the first colour seen of a shade, and how many pixels had that shade.
type sample struct {
	color  rgb
	pixels int
}

// weight favours what is rare. By pixels alone, the floor would take every colour and leave the bullets none.
func (s *sample) weight() float64 { return math.Sqrt(float64(s.pixels)) }

func (c census) add(picture *draw.Picture) {
	var current *sample
	for i, pixel := range picture.Pixels {
		if newRun := i == 0 || pixel != picture.Pixels[i-1]; newRun {
			if current = c[shadeOf(pixel)]; current == nil {
				current = &sample{color: rgbOf(pixel)}
				c[shadeOf(pixel)] = current
			}
		}
		current.pixels++
	}
}

// A group is samples that will share one colour.
type group struct {
	samples []*sample
	mean    rgb
	// widest is the channel in which they differ most, and spread is by how much.
	widest int
	spread float64
}

func groupOf(samples []*sample) group {
	var total float64
	var sum, squares rgb
	for _, s := range samples {
		weight := s.weight()
		total += weight
		for channel, value := range s.color {
			sum[channel] += weight * value
			squares[channel] += weight * value * value
		}
	}
	g := group{samples: samples}
	for channel := range sum {
		g.mean[channel] = sum[channel] / total
		if spread := squares[channel] - sum[channel]*g.mean[channel]; len(samples) > 1 && spread > g.spread {
			g.widest, g.spread = channel, spread
		}
	}
	return g
}

// split divides a group at its mean, in its widest channel.
func (g group) split() (low, high group) {
	slices.SortStableFunc(g.samples, func(a, b *sample) int { return cmp.Compare(a.color[g.widest], b.color[g.widest]) })
	middle := max(1, slices.IndexFunc(g.samples, func(s *sample) bool { return s.color[g.widest] > g.mean[g.widest] }))
	return groupOf(g.samples[:middle]), groupOf(g.samples[middle:])
}

// table chooses the colours, by splitting whichever group is served worst until there are enough.
func (c census) table() *colorTable {
	var samples []*sample
	for _, s := range slices.Sorted(maps.Keys(c)) { // in order, so that a clip is the same every time
		samples = append(samples, c[s])
	}
	groups := []group{groupOf(samples)}
	for len(groups) < paletteSize-1 {
		slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(b.spread, a.spread) })
		if groups[0].spread == 0 {
			break
		}
		low, high := groups[0].split()
		groups = append(groups[1:], low, high)
	}
	t := &colorTable{}
	for _, g := range groups {
		t.colors = append(t.colors, g.mean)
	}
	return t
}

// A colorTable is the colours of a clip, which follow the transparent one in its palette.
type colorTable struct {
	colors []rgb
	found  [1 << (3 * shadeBits)]uint8 // each shade's index in the palette, once it has been looked for
}

// palette returns the table as a GIF holds it.
func (t *colorTable) palette() (bytes [3 * paletteSize]byte) {
	for i, color := range t.colors {
		for channel, value := range color {
			bytes[3*(i+1)+channel] = byte(math.Round(value))
		}
	}
	return bytes
}

// nearest returns a pixel's index in the palette.
func (t *colorTable) nearest(pixel uint32) uint8 {
	found := &t.found[shadeOf(pixel)]
	if *found == transparent {
		*found = t.search(rgbOf(pixel))
	}
	return *found
}

func (t *colorTable) search(want rgb) (index uint8) {
	least := math.Inf(1)
	for i, color := range t.colors {
		r, g, b := color[0]-want[0], color[1]-want[1], color[2]-want[2]
		if distance := r*r + g*g + b*b; distance < least {
			index, least = uint8(i+1), distance
		}
	}
	return index
}
