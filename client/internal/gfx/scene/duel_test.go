package scene

import (
	"image"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/sound"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/maze"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// A fight is a script of the duel, in a hall with a breakable wall behind player 2.
type fight struct {
	Scene
	opening modes.State
	now     time.Time
	heard   map[sound.Clip]int
	canvas  draw.Canvas
}

func newFight(t *testing.T, hp uint8) *fight {
	t.Helper()
	hall, err := maze.ReadLayout(strings.NewReader(`
		######################
		#....................#
		#....................#
		#.........1..2.+.....#
		#....................#
		#....................#
		######################`))
	if err != nil {
		t.Fatal(err)
	}
	wish := modes.Plan{Maze: &hall}.Wish()
	wish.Duel.Rules.HP, wish.Duel.Rules.CountdownTicks, wish.Duel.Rules.PickupTicks = hp, 1, 0
	return openFight(t, wish)
}

func openFight(t *testing.T, wish modes.Wish) *fight {
	t.Helper()
	opening, err := modes.Game{}.Open(wish, 1)
	if err != nil {
		t.Fatal(err)
	}
	return &fight{opening: opening, now: time.Unix(0, 0), heard: map[sound.Clip]int{}}
}

// presses say what each player holds at a tick.
type presses func(tick int32) [2]duel.Input

func idle(int32) [2]duel.Input { return [2]duel.Input{} }

// at has one seat give an input at one tick, and is otherwise p.
func (p presses) at(when int32, seat int, input duel.Input) presses {
	return func(tick int32) [2]duel.Input {
		inputs := p(tick)
		if tick == when {
			inputs[seat] = input
		}
		return inputs
	}
}

// run returns a history up to a tick.
func (f *fight) run(newest int32, p presses) model.History {
	state := f.opening
	history := model.History{model.Of(&state)}
	for tick := range newest {
		duel.Step(&state.Duel, p(tick))
		history = history.Then(model.Of(&state))
	}
	return history
}

// show draws the newest tick of a history, of which the last few are guesses.
func (f *fight) show(history model.History, guessed int) {
	f.showFrame(match.FrameOf(history, history[max(0, len(history)-1-guessed)]), framePeriod)
}

func (f *fight) showFrame(frame *match.Frame, after time.Duration) {
	f.now = f.now.Add(after)
	for _, cue := range f.Update(frame, f.now) {
		f.heard[cue.Clip]++
	}
	f.canvas.Begin(image.Pt(320, 180), draw.White)
	f.Draw(&f.canvas, f.canvas.Bounds())
}

// until returns the first tick at which something holds.
func (f *fight) until(t *testing.T, p presses, holds func(*model.World) bool) int32 {
	t.Helper()
	for _, world := range f.run(model.HistoryTicks-1, p) {
		if holds(world) {
			return world.Tick
		}
	}
	t.Fatal("it never happens")
	return 0
}

func TestAKillSparksAtOnceAndIsADeathOnlyOnceConfirmed(t *testing.T) {
	kill := presses(idle).at(2, 0, duel.Fire)
	for name, outcome := range map[string]struct {
		truth  presses
		deaths int
	}{"confirmed": {kill, 1}, "undone": {idle, 0}} {
		f := newFight(t, 1)
		struck := f.until(t, kill, func(w *model.World) bool { return w.Bodies[1].HP == 0 })
		for tick := range struck + 6 {
			f.show(f.run(tick, kill), 6)
		}
		if f.heard[sound.Hit] != 1 || f.heard[sound.Knockout] != 0 || f.fallen(1) {
			t.Fatalf("on a guess: heard %v, fallen %v", f.heard, f.fallen(1))
		}
		// Even a confirmation that comes very late is worth showing.
		f.show(f.run(struck+40, outcome.truth), 6)
		if f.heard[sound.Knockout] != outcome.deaths || f.fallen(1) != (outcome.deaths == 1) {
			t.Errorf("%s: heard %v, fallen %v", name, f.heard, f.fallen(1))
		}
	}
}

func TestALateBacktrackIsOneJumpWithNothingDrawnBetween(t *testing.T) {
	const pressed = 22
	walk := presses(func(int32) [2]duel.Input { return [2]duel.Input{1: duel.Left | duel.Up} })
	truth := walk.at(pressed, 1, duel.Backtrack)
	for late := range int32(12) {
		f := newFight(t, 3)
		var jumps int
		var last vec
		for tick := range int32(pressed + 25) {
			known := walk
			if tick > pressed+late {
				known = truth
			}
			history := f.run(tick, known)
			frame := match.FrameOf(history, history[0])
			frame.Due, frame.Period = f.now, framePeriod
			for range 4 { // as on a display of 240 Hz
				f.showFrame(frame, framePeriod/4)
				step := f.player(1).sub(last).length()
				if last = f.player(1); tick > 0 && step > 0.15 {
					jumps++
				}
			}
		}
		if jumps != 1 || f.heard[sound.Backtrack] != 1 {
			t.Errorf("%d ticks late: %d jumps, heard %v", late, jumps, f.heard)
		}
	}
}

func TestABacktrackThatARollbackPutsOffDoesNotSlideFromWhereItLeft(t *testing.T) {
	f, walk := newFight(t, 3), presses(func(int32) [2]duel.Input { return [2]duel.Input{duel.Left} })
	early, late := walk.at(20, 0, duel.Backtrack), walk.at(21, 0, duel.Backtrack)
	arrived := f.until(t, early, func(w *model.World) bool { return w.Bodies[0].Backtrack == model.Spent })
	f.show(f.run(arrived, early), 6)
	f.show(f.run(arrived+1, late), 6)
	if drawn, simulated := f.player(0), f.pose.players[0]; drawn != simulated {
		t.Errorf("drawn at %v, simulated at %v", drawn, simulated)
	}
}

func TestALateDashNeverGoesBackAndArrivesWithTheDash(t *testing.T) {
	const pressed = 5
	truth := presses(idle).at(pressed, 0, duel.Left|duel.Dash)
	rules := duel.DefaultRules()
	landed := pressed + 1 + int32(rules.DashWindupTicks+rules.DashTicks)
	for late := range int32(9) {
		f := newFight(t, 3)
		last := math.Inf(1)
		for tick := range landed + 1 {
			known := presses(idle)
			if tick > pressed+late {
				known = truth
			}
			f.show(f.run(tick, known), int(late))
			drawn, simulated := f.player(0).x, f.pose.players[0].x
			if drawn > last || drawn < simulated {
				t.Fatalf("%d ticks late, at tick %d: drawn at %.2f after %.2f, simulated at %.2f", late, tick, drawn, last, simulated)
			}
			last = drawn
		}
		if behind := last - f.pose.players[0].x; behind > hullRadius(f.pose.world) || f.heard[sound.Dash] != 1 {
			t.Errorf("%d ticks late: %.2f cells behind at the end, heard %v", late, behind, f.heard)
		}
	}
}

func TestAWallCracksOnAGuessHealsSmoothlyAndFallsOnlyOnceConfirmed(t *testing.T) {
	const x, y = 15, 3
	f, shot := newFight(t, 3), presses(idle).at(2, 1, duel.Fire.Aiming(0))
	broken := f.until(t, shot, func(w *model.World) bool { return !w.Maze.Wall(x, y) })
	f.show(f.run(1, idle), 1)
	whole := slices.Clone(f.backdrop.picture.Pixels)
	want := func(when string, stands bool, crack float64) {
		t.Helper()
		if got := slices.Equal(f.backdrop.picture.Pixels, whole); got != stands || !near(f.cracks[y][x], crack) {
			t.Errorf("%s: stands %v, cracked %.2f; want %v, %.2f", when, got, f.cracks[y][x], stands, crack)
		}
	}
	f.show(f.run(broken, shot), 6)
	want("on a guess", true, 1)
	f.show(f.run(broken+1, idle), 6)
	want("undone", true, 1-framePeriod.Seconds()/healSeconds)
	f.show(f.run(broken+2, shot), 1)
	want("confirmed", false, 0)
}

// guess returns what a machine believes that has not heard player 2's last few inputs.
func guess(sure model.History, from modes.State, inputs [][2]modes.Input, lastHeard modes.Input) model.History {
	for _, input := range inputs {
		modes.Game{}.Step(&from, [2]modes.Input{input[0], lastHeard})
		sure = sure.Then(model.Of(&from))
	}
	return sure
}

func TestInWholeRoundsUnderRollbackNoDeathOrFallenWallComesBack(t *testing.T) {
	const guessed = 8
	f := openFight(t, modes.Plan{Practice: true}.Wish())
	bots := [2]model.Pilot{match.Fighter(sim.Hard, 1), match.Fighter(sim.Hard, 2)}
	truth, confirmed := f.opening, f.opening
	sure := model.History{model.Of(&confirmed)}
	var unheard [][2]modes.Input
	var lastHeard modes.Input
	var round uint32
	var walls maze.Layout
	var fallen [2]bool
	for range 90 * sim.TicksPerSecond {
		inputs := [2]modes.Input{bots[0].Input(&truth, 0), bots[1].Input(&truth, 1)}
		modes.Game{}.Step(&truth, inputs)
		if unheard = append(unheard, inputs); len(unheard) > guessed {
			modes.Game{}.Step(&confirmed, unheard[0])
			sure, lastHeard, unheard = sure.Then(model.Of(&confirmed)), unheard[0][1], unheard[1:]
		}
		f.show(guess(sure, confirmed, unheard, lastHeard), len(unheard))

		world := f.pose.world
		for y, row := range f.backdrop.layout.Rows {
			if world.Round == round && row&^walls.Rows[y] != 0 {
				t.Fatalf("tick %d: a wall came back in row %d", world.Tick, y)
			}
		}
		for seat := range fallen {
			revived := world.Round == round && fallen[seat] && !f.fallen(seat)
			if fallen[seat] = f.fallen(seat); revived || f.player(seat).inWall(world) {
				t.Fatalf("tick %d: player %d came back to life (%v), or is drawn in a wall", world.Tick, seat+1, revived)
			}
		}
		round, walls = world.Round, f.backdrop.layout
	}
	score := confirmed.Duel.Score
	if f.heard[sound.Silence] == 0 || f.heard[sound.Smash] == 0 || f.heard[sound.Knockout] < int(score[0]+score[1]) {
		t.Errorf("at %v, too little was undone, broken or killed: %v", score, f.heard)
	}
}

func TestABackdropThatFollowedARoundIsTheOnePaintedAfresh(t *testing.T) {
	f := openFight(t, modes.Plan{}.Wish())
	state := f.opening
	for state.Duel.Phase != sim.RoundOver {
		duel.Step(&state.Duel, idle(0))
		world := model.Of(&state)
		f.backdrop.get(&world.Maze, world.Rings, 0, 6)
	}
	world := model.Of(&state)
	fresh := new(backdrop).get(&world.Maze, world.Rings, 0, 6)
	if world.Rings.Deadly == 0 || !slices.Equal(f.backdrop.picture.Pixels, fresh.Pixels) {
		t.Errorf("the two differ, with rings %+v", world.Rings)
	}
}

func TestEachEventHasItsOwnSoundAndEachPowerItsOwnShape(t *testing.T) {
	clips := map[sound.Clip]bool{}
	for kind, l := range looks {
		// These two come with another event, which has the sound.
		silent := model.EventKind(kind) == model.Vanished || model.EventKind(kind) == model.Fell
		if l.ticks == 0 || clips[l.clip] || silent != (l.clip == sound.Silence) {
			t.Errorf("event %d has the look %+v", kind, l)
		}
		clips[l.clip] = !silent
	}
	shapes := map[draw.Shape]bool{powers[model.Shield].shape: true, powers[model.Triple].shape: true, powers[model.Breaker].shape: true}
	if len(shapes) != 3 {
		t.Errorf("the powers have the shapes %v", shapes)
	}
}
