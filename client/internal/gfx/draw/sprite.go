package draw

import (
	"image"
	"math"
)

// A Shape is an outline that fits a circle of radius 1 and points along x.
type Shape uint8

// The shapes. Those after Diamond have a front, and turn with their heading.
const (
	Disc      Shape = iota
	Ring            // a thin circle
	Glow            // a disc that fades to nothing at its edge
	Square          // with soft corners; fills the sprite
	Hoop            // a thick circle
	Frame           // the edge of a Square
	Hexagon         // its edge only
	Hourglass       // two triangles, point to point
	Crack           // three jagged lines from the centre
	Cross           // a plus sign
	Diamond         // a square on its point
	Barrel          // a gun, from the centre forward
	Streak          // a comet, with its head at the front
	Flare           // a four-pointed star, longest along x
	Arrow           // a solid triangle
	Chevron         // an open arrowhead
	Fan             // three rays that spread
	Star            // with five points
)

// A Heading is a direction in 32nds of a turn, anticlockwise from the right.
// Fewer make a turning gun look jerky; more only fill the atlas.
type Heading uint8

// The four straight headings.
const (
	East Heading = iota * headings / 4
	North
	West
	South

	headings = 32
)

// Toward returns the heading nearest to an angle in radians.
func Toward(angle float64) Heading {
	return Heading(int(math.Round(angle/(2*math.Pi)*headings)) & (headings - 1))
}

// A Sprite is a shape at one size and heading.
type Sprite struct {
	Shape   Shape
	Heading Heading
	Radius  int // pixels
}

func (a *atlas) sprite(s Sprite) patch {
	if s.Radius <= 0 {
		return patch{}
	}
	if s.Shape <= Diamond {
		s.Heading = East
	}
	p, ok := a.sprites[s]
	if !ok {
		p = a.add(s.bounds(), s.coverage())
		a.sprites[s] = p
	}
	return p
}

// bounds is the area around the centre that the sprite can touch.
func (s Sprite) bounds() image.Rectangle {
	if s.Shape != Streak {
		return image.Rect(-s.Radius, -s.Radius, s.Radius, s.Radius)
	}
	// Streaks are long, thin and many, so their empty corners are worth trimming.
	sin, cos := s.Heading.sincos()
	x := int(float64(s.Radius)*(math.Abs(cos)+streakWidth)) + 1
	y := int(float64(s.Radius)*(math.Abs(sin)+streakWidth)) + 1
	return image.Rect(-x, -y, x, y)
}

func (h Heading) sincos() (sin, cos float64) { return math.Sincos(float64(h) * 2 * math.Pi / headings) }

// coverage returns how much of each pixel the sprite covers. An edge fades over
// one pixel, which the distance to the outline gives without supersampling.
func (s Sprite) coverage() func(x, y int) uint8 {
	sin, cos := s.Heading.sincos()
	radius := float64(s.Radius)
	return func(px, py int) uint8 {
		x, y := (float64(px)+0.5)/radius, -(float64(py)+0.5)/radius
		distance, density := s.Shape.at(x*cos+y*sin, y*cos-x*sin)
		return uint8(255*Clamp(0.5-distance*radius)*Clamp(density) + 0.5)
	}
}

// streakWidth is half the width of a Streak's head.
const streakWidth = 0.14

// at returns how far (x, y) lies outside the shape, negative within it, and how
// dense the shape is there.
func (s Shape) at(x, y float64) (distance, density float64) {
	r := math.Hypot(x, y)
	switch s {
	case Ring:
		return math.Abs(r-0.93) - 0.055, 1
	case Glow:
		return r - 1, (1 - r) * (1 - r)
	case Square:
		return RoundBox(x, y, 1, 1, 0.3), 1
	case Hoop:
		return math.Abs(r-0.88) - 0.11, 1
	case Frame:
		return math.Abs(RoundBox(x, y, 0.88, 0.88, 0.22)) - 0.11, 1
	case Hexagon:
		return math.Abs(max(math.Abs(x), math.Abs(x)/2+math.Abs(y)*math.Sqrt(3)/2)-0.76) - 0.09, 1
	case Hourglass:
		return max(math.Abs(y)-0.95, (math.Abs(x)-0.8*math.Abs(y)-0.1)*0.78), 1
	case Crack:
		return min(stroke(x, y, 0, 0, -0.4, 0.3), stroke(x, y, -0.4, 0.3, -0.5, 0.9), stroke(x, y, 0, 0, 0.5, 0.1),
			stroke(x, y, 0.5, 0.1, 0.9, 0.5), stroke(x, y, 0, 0, 0.1, -0.5), stroke(x, y, 0.1, -0.5, -0.3, -0.9)) - 0.06, 1
	case Cross:
		return min(RoundBox(x, y, 1, 0.3, 0.1), RoundBox(x, y, 0.3, 1, 0.1)), 1
	case Fan:
		return min(stroke(x, y, -0.5, 0, 0.8, 0), stroke(x, math.Abs(y), -0.55, 0.45, 0.35, 0.78)) - 0.14, 1
	case Diamond:
		return RoundBox((x+y)/math.Sqrt2, (x-y)/math.Sqrt2, 0.76, 0.76, 0.2), 1
	case Barrel:
		return min(RoundBox(x-0.48, y, 0.48, 0.135, 0.06), r-0.27), 1
	case Streak:
		along := (x + 1) / 2
		return max(math.Abs(y)-streakWidth*along, x-1), along * along
	case Flare:
		return (math.Sqrt(math.Abs(x)) + math.Sqrt(math.Abs(y)*1.5) - 1) / 2, 1.3 - r
	case Arrow:
		return max(-x-0.5, x/2+math.Abs(y)*math.Sqrt(3)/2-0.5), 1
	case Chevron:
		across, along := (x-0.35+math.Abs(y))/math.Sqrt2, (math.Abs(y)-x+0.35)/math.Sqrt2
		return math.Hypot(across, along-Clamp(along)) - 0.16, 1
	case Star:
		// Folded onto half of one point, its outline is a line from the tip to the notch.
		const fifth, edgeX, edgeY = 2 * math.Pi / 5, 0.384, 0.923 // the last two are that line's normal
		sin, cos := math.Sincos(math.Abs(math.Remainder(math.Atan2(y, x), fifth)))
		return (r*cos-1)*edgeX + r*sin*edgeY, 1
	default:
		return r - 1, 1
	}
}

// stroke returns how far (x, y) is from the line between two points.
func stroke(x, y, fromX, fromY, toX, toY float64) float64 {
	x, y, toX, toY = x-fromX, y-fromY, toX-fromX, toY-fromY
	along := Clamp((x*toX + y*toY) / (toX*toX + toY*toY))
	return math.Hypot(x-along*toX, y-along*toY)
}

// RoundBox returns how far (x, y) lies outside a box centred on the origin,
// negative within it. The box reaches halfW and halfH from its centre.
func RoundBox(x, y, halfW, halfH, corner float64) float64 {
	dx, dy := math.Abs(x)-halfW+corner, math.Abs(y)-halfH+corner
	return math.Hypot(max(dx, 0), max(dy, 0)) + min(max(dx, dy), 0) - corner
}
