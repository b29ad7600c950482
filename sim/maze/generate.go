package maze

const (
	corridorWidth = 2  // cells; enough to dodge a shot
	loopOdds      = 6  // one closed door in this many is opened to make a loop
	nodesPerRoom  = 16 // each mirrored pair of rooms needs this many crossings
)

// Generate returns the maze for a seed. It is point-symmetric, has loops and a
// few rooms, and its spawns cannot see each other. The only error is a side
// outside [MinSide] to [MaxSide].
func Generate(seed uint64, width, height int) (Grid, error) {
	if err := checkSize(width, height); err != nil {
		return Grid{}, err
	}
	c := carver{random: splitMix(seed), columns: lanes(width), rows: lanes(height)}
	// An attempt fails when no loop joins its two halves or when the spawns see
	// each other. Most succeed, at every size.
	for {
		c.fill(width, height)
		c.carveFrom(node{c.random.below(len(c.columns)), c.random.below(len(c.rows))})
		c.openLoops()
		c.openRooms()
		if c.grid.checkConnected() == nil && !c.grid.spawnsInSight() {
			return c.grid, nil
		}
	}
}

// lane is the first and last cell of one corridor across one side of the grid.
type lane struct{ first, last int }

// lanes divides a side into corridors with walls between them. Cells left over
// are placed so that the side reads the same from both ends.
func lanes(side int) []lane {
	const pitch = corridorWidth + 1
	all := make([]lane, (side-1)/pitch)
	spare, next := (side-1)%pitch, 1
	for i := range all {
		width := corridorWidth
		middle := spare == 1 && i == len(all)/2
		outermost := i == 0 || i == len(all)-1
		switch {
		case middle && len(all)%2 == 0:
			next++ // the middle of the side is a wall, so that is what thickens
		case middle, spare == 2 && outermost:
			width++
		}
		all[i] = lane{next, next + width - 1}
		next += width + 1
	}
	return all
}

// node is the crossing of two lanes.
type node struct{ column, row int }

// carver digs a maze. Whatever it digs, it also digs mirrored in the centre.
type carver struct {
	grid          Grid
	random        splitMix
	columns, rows []lane
}

func (c *carver) fill(width, height int) {
	c.grid = Grid{
		Width:  int16(width),
		Height: int16(height),
		Spawns: [2]Cell{{1, 1}, {int8(width - 2), int8(height - 2)}},
	}
	for y := range height {
		c.grid.Rows[y] = c.grid.fullRow()
	}
}

// dig clears the rectangle that has nodes a and b at its corners.
func (c *carver) dig(a, b node) {
	g := &c.grid
	for y := c.rows[min(a.row, b.row)].first; y <= c.rows[max(a.row, b.row)].last; y++ {
		for x := c.columns[min(a.column, b.column)].first; x <= c.columns[max(a.column, b.column)].last; x++ {
			g.Rows[y] &^= 1 << x
			g.Rows[int(g.Height)-1-y] &^= 1 << (int(g.Width) - 1 - x)
		}
	}
}

func (c *carver) inside(n node) bool {
	return n.column >= 0 && n.column < len(c.columns) && n.row >= 0 && n.row < len(c.rows)
}

// carveFrom digs depth-first into every node that is still solid.
func (c *carver) carveFrom(here node) {
	around := [...]node{
		{here.column + 1, here.row}, {here.column - 1, here.row},
		{here.column, here.row + 1}, {here.column, here.row - 1},
	}
	c.dig(here, here)
	for i := range around {
		pick := i + c.random.below(len(around)-i)
		around[i], around[pick] = around[pick], around[i]
		if next := around[i]; c.inside(next) && c.grid.Wall(c.columns[next.column].first, c.rows[next.row].first) {
			c.dig(here, next)
			c.carveFrom(next)
		}
	}
}

func (c *carver) openLoops() {
	for row := range c.rows {
		for column := range c.columns {
			for _, next := range [...]node{{column + 1, row}, {column, row + 1}} {
				// Each door gets two chances: its own and its mirror image's.
				if c.inside(next) && c.random.below(2*loopOdds) == 0 {
					c.dig(node{column, row}, next)
				}
			}
		}
	}
}

func (c *carver) openRooms() {
	for range len(c.columns) * len(c.rows) / nodesPerRoom {
		corner := node{c.random.below(len(c.columns) - 1), c.random.below(len(c.rows) - 1)}
		c.dig(corner, node{corner.column + 1, corner.row + 1})
	}
}

// spawnsInSight reports whether the straight line between the centres of the
// spawns meets no wall.
func (g *Grid) spawnsInSight() bool {
	const samples = 4 * MaxSide
	along := func(from, to int8, i int) int {
		return (int(from)*(samples-i) + int(to)*i + samples/2) / samples
	}
	a, b := g.Spawns[0], g.Spawns[1]
	for i := range samples {
		if g.Wall(along(a.X, b.X, i), along(a.Y, b.Y, i)) {
			return false
		}
	}
	return true
}

// splitMix is the SplitMix64 generator.
type splitMix uint64

// below returns a number from 0 to n-1.
func (s *splitMix) below(n int) int {
	*s += 0x9e3779b97f4a7c15
	z := uint64(*s)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return int((z ^ z>>31) % uint64(n))
}
