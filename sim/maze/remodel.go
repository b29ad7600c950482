package maze

// change is one way to alter a straight stretch of cells, and its mirror image.
type change struct {
	times, length int
	// suits draws what must lie across each cell, from one step before it, with # for a solid wall.
	suits string
	alter func(l *Layout, y int8, bit uint32)
}

var (
	// doorway clears a wall that has floor on both sides.
	doorway = change{4, 2, ".#.", func(l *Layout, y int8, bit uint32) { l.Rows[y] &^= bit }}
	// squeeze fills one side of a corridor.
	squeeze = change{2, 3, "#..#", func(l *Layout, y int8, bit uint32) { l.Rows[y] |= bit }}
	// weakSpot makes breakable a wall that has floor on both sides.
	weakSpot = change{3, 2, ".#.", func(l *Layout, y int8, bit uint32) { l.Breakable[y] |= bit }}
)

// triesForEach bounds the search for a stretch that suits a change.
const triesForEach = 100

// GenerateLayout returns the layout for a seed: a maze of the default size as
// [Generate] makes them, with more ways through, some breakable walls, and some
// corridors that are one cell wide.
func GenerateLayout(seed uint64) Layout {
	// A maze that has no room for one of the changes is passed over. Most have room.
	for r := (remodeller{random: splitMix(seed)}); ; {
		grid, err := Generate(uint64(r.random), DefaultWidth, DefaultHeight)
		if err != nil {
			panic("maze: the default size is refused: " + err.Error())
		}
		r.Layout = Layout{Grid: grid}
		if r.repeat(doorway) && r.repeat(squeeze) && r.repeat(weakSpot) {
			return r.Layout
		}
	}
}

// Respawned returns a symmetric layout with its spawns at another two opposite places, far
// apart and out of each other's sight. Where a seed finds none, they stay.
func (l Layout) Respawned(seed uint64) Layout {
	random, width, height := splitMix(seed), int(l.Width), int(l.Height)
	for range triesForEach {
		x, y := random.below(width/2), random.below(height)
		moved := l
		moved.Spawns = [2]Cell{{int8(x), int8(y)}, {int8(width - 1 - x), int8(height - 1 - y)}}
		apart := width - 1 - 2*x + max(height-1-2*y, 2*y+1-height)
		if !l.Wall(x, y) && 8*apart >= 5*(width+height) && !moved.spawnsInSight() {
			return moved
		}
	}
	return l
}

// remodeller changes a maze a stretch at a time, and keeps it symmetric and playable.
type remodeller struct {
	Layout
	random splitMix
}

// repeat makes a change up to its number of times, and reports whether it could at all.
func (r *remodeller) repeat(c change) bool {
	made := 0
	for tries := c.times * triesForEach; made < c.times && tries > 0; tries-- {
		if r.try(c) {
			made++
		}
	}
	return made > 0
}

// try makes a change at a random place, if it suits that and leaves a fair maze.
func (r *remodeller) try(c change) bool {
	first := Cell{int8(1 + r.random.below(int(r.Width)-2)), int8(1 + r.random.below(int(r.Height)-2))}
	along, across := Cell{X: 1}, Cell{Y: 1}
	if r.random.below(2) == 0 {
		along, across = across, along
	}
	if !r.reads(c.suits, first, across) {
		return false // as most tries do, before anything is copied
	}
	changed := r.Layout
	for i := range c.length {
		cell := first.moved(along, i)
		if !changed.reads(c.suits, cell, across) {
			return false
		}
		c.alter(&changed, cell.Y, 1<<cell.X)
		c.alter(&changed, int8(r.Height)-1-cell.Y, 1<<(int8(r.Width)-1-cell.X))
	}
	if changed.Validate() != nil || changed.spawnsInSight() {
		return false
	}
	r.Layout = changed
	return true
}

func (l *Layout) reads(drawn string, cell, across Cell) bool {
	for i := range len(drawn) {
		at := cell.moved(across, i-1)
		x, y := int(at.X), int(at.Y)
		if l.Wall(x, y) != (drawn[i] == '#') || l.Breaks(x, y) {
			return false
		}
	}
	return true
}

func (c Cell) moved(step Cell, times int) Cell {
	return Cell{c.X + step.X*int8(times), c.Y + step.Y*int8(times)}
}
