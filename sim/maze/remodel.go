package maze

// How many of each change a layout gets, each with its mirror image, and how
// long it is in cells.
const (
	doorways, doorwayLength   = 5, 2
	breakables, breakLength   = 3, 2
	squeezes, squeezeLength   = 2, 3
	triesForEachChange        = 200
	layoutWidth, layoutHeight = DefaultWidth, DefaultHeight
)

// GenerateLayout returns the layout for a seed: a maze of the default size as
// [Generate] makes them, with more ways through, some breakable walls, and some
// corridors that are one cell wide.
func GenerateLayout(seed uint64) Layout {
	grid, err := Generate(seed, layoutWidth, layoutHeight)
	if err != nil {
		panic("maze: the default size is refused: " + err.Error())
	}
	r := remodeller{layout: Layout{Grid: grid}, random: splitMix(^seed)}
	r.repeat(squeezes, squeezeLength, squeeze)
	r.repeat(doorways, doorwayLength, openDoorway)
	r.repeat(breakables, breakLength, weaken)
	return r.layout
}

// remodeller changes a maze a stretch at a time, and keeps it symmetric and playable.
type remodeller struct {
	layout Layout
	random splitMix
}

// change alters one cell, given a step across its stretch, and reports whether the cell suits it.
type change func(l *Layout, cell, across Cell) bool

// repeat makes a change to so many stretches, or to as many as it finds.
func (r *remodeller) repeat(times, length int, apply change) {
	for tries := times * triesForEachChange; times > 0 && tries > 0; tries-- {
		if changed, ok := r.try(length, apply); ok {
			r.layout = changed
			times--
		}
	}
}

// try makes a change to a random stretch and its mirror image, in a copy.
func (r *remodeller) try(length int, apply change) (Layout, bool) {
	l := r.layout
	cell := Cell{int8(1 + r.random.below(int(l.Width)-2)), int8(1 + r.random.below(int(l.Height)-2))}
	along, across := Cell{X: 1}, Cell{Y: 1}
	if r.random.below(2) == 0 {
		along, across = across, along
	}
	for range length {
		mirror := Cell{int8(l.Width) - 1 - cell.X, int8(l.Height) - 1 - cell.Y}
		if !apply(&l, cell, across) || !apply(&l, mirror, Cell{-across.X, -across.Y}) {
			return l, false
		}
		cell = Cell{cell.X + along.X, cell.Y + along.Y}
	}
	return l, l.Validate() == nil && !l.spawnsInSight()
}

// reads reports whether the cells across a stretch are as drawn, with # for a
// wall. The drawing starts one step before the cell.
func (l *Layout) reads(drawn string, cell, across Cell) bool {
	for i := range len(drawn) {
		x, y := int(cell.X)+(i-1)*int(across.X), int(cell.Y)+(i-1)*int(across.Y)
		if l.Wall(x, y) != (drawn[i] == '#') {
			return false
		}
	}
	return true
}

// squeeze fills one side of a corridor.
func squeeze(l *Layout, cell, across Cell) bool {
	if !l.reads("#..#", cell, across) {
		return false
	}
	l.Rows[cell.Y] |= 1 << cell.X
	return true
}

// openDoorway clears a wall that has floor on both sides.
func openDoorway(l *Layout, cell, across Cell) bool {
	if !l.reads(".#.", cell, across) {
		return false
	}
	l.Rows[cell.Y] &^= 1 << cell.X
	return true
}

// weaken makes breakable a wall that has floor on both sides.
func weaken(l *Layout, cell, across Cell) bool {
	if !l.reads(".#.", cell, across) || l.Breaks(int(cell.X), int(cell.Y)) {
		return false
	}
	l.Breakable[cell.Y] |= 1 << cell.X
	return true
}
