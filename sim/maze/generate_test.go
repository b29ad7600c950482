package maze_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/backtrack-game/backtrack/sim/maze"
)

func drawMaze(t *rapid.T) maze.Grid {
	side := rapid.IntRange(maze.MinSide, maze.MaxSide)
	g, err := maze.Generate(rapid.Uint64().Draw(t, "seed"), side.Draw(t, "width"), side.Draw(t, "height"))
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func floorOf(g *maze.Grid) (cells [][2]int) {
	for y := range int(g.Height) {
		for x := range int(g.Width) {
			if !g.Wall(x, y) {
				cells = append(cells, [2]int{x, y})
			}
		}
	}
	return cells
}

// reachable floods the plain way, as a check on the package's own.
func reachable(g *maze.Grid, x, y int, seen map[[2]int]bool) int {
	if g.Wall(x, y) || seen[[2]int{x, y}] {
		return 0
	}
	seen[[2]int{x, y}] = true
	return 1 + reachable(g, x+1, y, seen) + reachable(g, x-1, y, seen) + reachable(g, x, y+1, seen) + reachable(g, x, y-1, seen)
}

func spawnsSeeEachOther(g *maze.Grid) bool {
	a, b := g.Spawns[0], g.Spawns[1]
	for along := 0.0; along < 1; along += 0.001 {
		if g.Wall(int(float64(a.X)+0.5+along*float64(b.X-a.X)), int(float64(a.Y)+0.5+along*float64(b.Y-a.Y))) {
			return false
		}
	}
	return true
}

func inWideCorridor(g *maze.Grid, x, y int) bool {
	for _, d := range [][2]int{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}} {
		if !g.Wall(x+d[0], y) && !g.Wall(x, y+d[1]) && !g.Wall(x+d[0], y+d[1]) {
			return true
		}
	}
	return false
}

// unfairness returns what keeps g from being a good arena, or "".
func unfairness(g *maze.Grid) string {
	floor, right, bottom := floorOf(g), int(g.Width)-1, int(g.Height)-1
	a, b := g.Spawns[0], g.Spawns[1]
	switch {
	case g.Validate() != nil:
		return g.Validate().Error()
	case reachable(g, int(a.X), int(a.Y), map[[2]int]bool{}) != len(floor):
		return "it is not connected"
	case int(a.X+b.X) != right || int(a.Y+b.Y) != bottom:
		return "the spawns are not opposite"
	case spawnsSeeEachOther(g):
		return "the spawns see each other"
	}
	for _, cell := range floor {
		if g.Wall(right-cell[0], bottom-cell[1]) || !inWideCorridor(g, cell[0], cell[1]) {
			return fmt.Sprintf("floor %v is narrow or has no mirror image", cell)
		}
	}
	return ""
}

func TestEveryMazeIsConnectedSymmetricAndWide(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		if g := drawMaze(t); unfairness(&g) != "" {
			t.Fatalf("%s\n%v", unfairness(&g), g)
		}
	})
}

func TestEverySizeGenerates(t *testing.T) {
	for width := maze.MinSide - 1; width <= maze.MaxSide+1; width++ {
		for height := maze.MinSide - 1; height <= maze.MaxSide+1; height++ {
			g, err := maze.Generate(1, width, height)
			if allowed := min(width, height) >= maze.MinSide && max(width, height) <= maze.MaxSide; allowed != (err == nil) {
				t.Fatalf("%dx%d: error is %v", width, height, err)
			}
			if err == nil && unfairness(&g) != "" {
				t.Fatalf("%s\n%v", unfairness(&g), g)
			}
		}
	}
}

func TestBuiltInArenasAreAsFairAsGeneratedOnes(t *testing.T) {
	arenas := maze.BuiltIn()
	if len(arenas) < 3 {
		t.Errorf("there are %d built-in arenas", len(arenas))
	}
	for _, arena := range arenas {
		if fault := unfairness(&arena.Grid); fault != "" {
			t.Errorf("%s: %s", arena.Name, fault)
		}
	}
}

func TestValidateRefusesGridsThatTextCannotSpell(t *testing.T) {
	for want, spoil := range map[string]func(*maze.Grid){
		"each side must be":           func(g *maze.Grid) { g.Width = -3 },
		"column 26: a wall lies":      func(g *maze.Grid) { g.Rows[2] |= 1 << 25 },
		"line 32, column 1: a wall":   func(g *maze.Grid) { g.Rows[31] = 1 },
		"spawn 2 is not on the floor": func(g *maze.Grid) { g.Spawns[1] = maze.Cell{X: -1, Y: 100} },
		"both spawns are in one cell": func(g *maze.Grid) { g.Spawns[1] = g.Spawns[0] },
	} {
		g := maze.BuiltIn()[0].Grid
		spoil(&g)
		if err := g.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func ExampleGenerate() {
	g, err := maze.Generate(7, 16, 10)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Print(g)
	// Output:
	// ################
	// #1....#..#.....#
	// #.....#..#.....#
	// #..#..#..####..#
	// #..#........#..#
	// #..#........#..#
	// #..####..#..#..#
	// #.....#..#.....#
	// #.....#..#....2#
	// ################
}
