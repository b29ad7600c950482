package maze_test

import (
	"strings"
	"testing"

	"github.com/backtrack-game/backtrack/sim/maze"
)

const marked = `#######
#1....#
#.#+#.#
#.....#
#.+...#
#....2#
#######
`

func TestAFileMarksBreakableWallsWhichOtherRulesSeeAsSolid(t *testing.T) {
	layout, err := maze.ReadLayout(strings.NewReader(marked))
	if err != nil || layout.String() != marked || !layout.Breaks(3, 2) || layout.Breaks(2, 2) {
		t.Errorf("got\n%v%v", layout, err)
	}
	if grid := layout.Grid; grid.String() != strings.ReplaceAll(marked, "+", "#") {
		t.Errorf("got\n%v", grid)
	}
}

func TestABreakableWallIsNeitherOuterNorTheOnlyWay(t *testing.T) {
	for want, edit := range map[string][2]string{
		"line 1, column 1: the outer wall cannot be breakable": {"#######", "+######"},
		"line 4, column 7: the outer wall cannot be breakable": {"#.....#", "#.....+"},
		"spawn 2 cannot be reached":                            {"#.....#", "#+++++#"},
	} {
		_, err := maze.ReadLayout(strings.NewReader(strings.Replace(marked, edit[0], edit[1], 1)))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// tight reports whether a layout has a corridor one cell wide and three long.
func tight(l *maze.Layout) bool {
	for y := range int(l.Height) {
		for x := range int(l.Width) {
			across, down := true, true
			for i := range 3 {
				across = across && !l.Wall(x+i, y) && l.Wall(x+i, y-1) && l.Wall(x+i, y+1)
				down = down && !l.Wall(x, y+i) && l.Wall(x-1, y+i) && l.Wall(x+1, y+i)
			}
			if across || down {
				return true
			}
		}
	}
	return false
}

func TestGeneratedLayoutsAreFairAndHaveBreakableWallsAndTightCorridors(t *testing.T) {
	const seeds = 500
	seen, spawns := map[maze.Layout]bool{}, map[maze.Cell]bool{}
	for seed := range uint64(seeds) {
		l := maze.GenerateLayout(seed).Respawned(seed)
		cells := strings.NewReplacer("\n", "", "2", "1").Replace(l.String())
		symmetric := true
		for i := range cells {
			symmetric = symmetric && cells[i] == cells[len(cells)-1-i]
		}
		if err := l.Validate(); err != nil || !symmetric || !strings.Contains(cells, "+") || !tight(&l) {
			t.Fatalf("seed %d (%v):\n%v", seed, err, l)
		}
		seen[l], spawns[l.Spawns[0]] = true, true
	}
	if len(seen) != seeds || len(spawns) < 25 {
		t.Errorf("only %d layouts and %d spawns are different", len(seen), len(spawns))
	}
}
