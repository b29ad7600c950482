package local

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/backtrack-game/backtrack/client/internal/gfx/draw"
	"github.com/backtrack-game/backtrack/client/internal/gfx/theme"
	"github.com/backtrack-game/backtrack/client/internal/gfx/ui"
	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/client/internal/sound"
	"github.com/backtrack-game/backtrack/client/internal/view"
	"github.com/backtrack-game/backtrack/client/internal/view/arena"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/fixed"
	"github.com/backtrack-game/backtrack/sim/maze"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// lessonMaze is one open room, with the target in plain sight.
const lessonMaze = `
##################
#................#
#................#
#.......++.......#
#................#
#...1........2...#
#................#
#.......++.......#
#................#
#................#
##################`

const (
	lessonHeight = 130
	// stepTicks is the longest that a step waits, which keeps the whole lesson under a minute.
	stepTicks = 8 * sim.TicksPerSecond
	// praiseTicks is how long a step that is done stays up.
	praiseTicks = sim.TicksPerSecond / 2
	// shotTicks is the time between the target's shots.
	shotTicks = stepTicks / 5
	// The pupil has the first seat, and a target the second.
	pupil, target = 0, 1
)

// A lessonStep asks for one thing.
type lessonStep struct {
	title, text string
	byTouch     string // in place of text, which says nothing of where a thumb goes
	hint        int    // which of the duel's hints shows its keys
	underFire   bool   // the target shoots
	// done is given the newest world, and what the pupil has done in this step.
	done func(w *model.World, did *seen) bool
}

// seen are the kinds of event that have happened to each seat.
type seen [2][model.EventKinds]bool

func pupilDid(kind model.EventKind) func(*model.World, *seen) bool {
	return func(_ *model.World, did *seen) bool { return did[pupil][kind] }
}

var lessonSteps = [...]lessonStep{
	{title: "Move", text: "The outline that follows you is your ghost: where you were a second ago. Both players see it.",
		byTouch: "Drag your left thumb, anywhere on that side. The outline behind you is your ghost, from a second ago.", hint: view.MoveHint,
		done: func(w *model.World, _ *seen) bool {
			gone := w.Bodies[pupil].Pos.Sub(w.Spawns[pupil])
			return gone.X.Abs()+gone.Y.Abs() > 2*fixed.One
		}},
	{title: "Hit the target", text: "You fire the way you last moved, or where the mouse or the right stick points.",
		byTouch: "Drag your right thumb to aim, and lift it to fire. A tap fires the way you face.", hint: view.FireHint,
		done: func(_ *model.World, did *seen) bool { return did[target][model.Hit] }},
	{title: "Pick a bullet up", text: "You have three, shown beneath you. They bounce once and drop, and then are anyone's.", hint: view.MoveHint,
		done: pupilDid(model.Reloaded)},
	{title: "Dash", text: "The arrow beneath you is lit while a dash is ready.",
		byTouch: "Tap DASH while you move. The arrow beneath you is lit while a dash is ready.", hint: view.DashHint, done: pupilDid(model.Dashed)},
	{title: "Catch a bullet", text: "Dash into it just before it reaches you, and it is yours.",
		byTouch: "Move toward it and tap DASH just before it reaches you, and it is yours.", hint: view.DashHint, underFire: true,
		done: pupilDid(model.Caught)},
	{title: "Backtrack", text: "Once a round, snap back to your ghost, and take back a hit of the last second.",
		byTouch: "Once a round, tap BACKTRACK to snap back to your ghost, and take back a hit of the last second.", hint: view.BacktrackHint,
		done: pupilDid(model.Returned)},
}

// taught is what each of the duel's hints is about.
var taught = [...]model.Buttons{view.MoveHint: model.Up, view.FireHint: model.Fire, view.DashHint: model.Dash, view.BacktrackHint: model.Backtrack}

// lessonScreen teaches the duel's moves in a real match, against a target that stands still.
type lessonScreen struct {
	match  *match.Offline
	arena  arena.Arena
	paused bool
	// mark is where the target shoots, or nil while it does not.
	mark atomic.Pointer[fixed.Vec]

	step int   // an index into lessonSteps
	ends int32 // the tick at which the step gives way to the next
	done bool
	did  seen
	read int32 // the last tick whose events are in did
}

// Welcome starts the lesson, unless an earlier run has. It remembers that in an
// empty file at mark, so that a player who changes no setting gets no settings file.
func Welcome(a *view.App, mark string) error {
	if _, err := os.Lstat(mark); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	// Where it cannot be remembered, the lesson stays in the menu and does not greet every run.
	if err := errors.Join(os.MkdirAll(filepath.Dir(mark), 0o700), os.WriteFile(mark, nil, 0o600)); err != nil {
		a.Notify("New here? Choose Learn the moves.")
		return nil
	}
	return ShowLesson(a)
}

// ShowLesson starts the lesson.
func ShowLesson(a *view.App) error {
	room, err := maze.ReadLayout(strings.NewReader(lessonMaze))
	if err != nil {
		return err
	}
	// Nothing must end the round, or draw the eye.
	wish := modes.Plan{Practice: true, Maze: &room}.Wish()
	rules := &wish.Duel.Rules
	rules.CountdownTicks, rules.CloseTicks, rules.RoundTicks, rules.PickupTicks = 1, math.MaxUint16, math.MaxUint16, 0
	rules.HP, rules.MaxAmmo = 9, rules.Ammo // with full hands, the target leaves the pupil's bullets where they drop

	s := &lessonScreen{ends: stepTicks}
	players := [2]match.Player{pupil: a.Person(), target: {Name: "Target", Pilot: model.Steering(s.steerTarget)}}
	if s.match, err = match.StartOffline(match.OfflineConfig{Wish: wish, Players: players}); err != nil {
		return err
	}
	a.Push(s)
	return nil
}

// steerTarget runs on the match's goroutine.
func (s *lessonScreen) steerTarget() model.Intent {
	if mark := s.mark.Load(); mark != nil {
		return model.Intent{Buttons: model.Fire, Aiming: model.AtPlace, Target: *mark}
	}
	return model.Intent{}
}

func (s *lessonScreen) Run(a *view.App) {
	frame := s.match.Status()
	if s.paused != a.Hidden {
		s.paused = a.Hidden
		s.match.Pause(s.paused)
	}
	if s.follow(a, frame); s.step == len(lessonSteps) {
		a.Pop()
		a.Notify("That is all. Three hits win a round, and from 15 seconds the arena closes. Now play a bot!")
		return
	}
	area := a.Stage()
	area.CutTop(lessonHeight)
	area.CutBottom(view.FooterHeight)
	s.arena.DrawMaze(a, frame, area)
	s.drawStep(a)
	step := &lessonSteps[s.step]
	a.Wants = view.Wants{Title: "Lesson: " + step.title, Motion: true, Steering: true, Teaching: taught[step.hint]}
	a.Footer(append(a.SteeringHints(true), a.Either("skip the lesson", "Esc", "Start"))...)
	if a.UI.Took(ui.Menu) {
		a.Pop()
	}
}

// follow notes what has happened, and moves on when a step is done or has waited long enough.
func (s *lessonScreen) follow(a *view.App, frame *match.Frame) {
	world, step := frame.ConfirmedWorld, &lessonSteps[s.step]
	for _, event := range model.AppendEvents(nil, frame.Worlds) {
		if event.Tick > s.read {
			s.did[event.Seat][event.Kind] = true
		}
	}
	s.read = world.Tick
	s.mark.Store(nil)
	// The target shoots at the end of each wait, so the first gives time to read.
	due := (world.Tick-s.ends+stepTicks)%shotTicks >= shotTicks*7/8
	if step.underFire && due && !s.done {
		s.mark.Store(&world.Bodies[pupil].Pos)
	}
	if !s.done && step.done(world, &s.did) {
		s.done, s.ends = true, world.Tick+praiseTicks
		a.Play(sound.RoundWon)
	}
	if world.Tick >= s.ends {
		// Each move is asked for afresh, but for the one that cannot be made twice.
		backtracked := world.Bodies[pupil].Backtrack == model.Spent
		s.step, s.ends, s.done, s.did = s.step+1, world.Tick+stepTicks, false, seen{}
		s.did[pupil][model.Returned] = backtracked
	}
}

func (s *lessonScreen) drawStep(a *view.App) {
	u, step, top := &a.UI, &lessonSteps[s.step], a.Stage()
	title := theme.Title.Sized(34).Aligned(draw.Right)
	if s.done {
		title.Color = theme.Good
	}
	middle, keys := draw.Pt(top.Center().X, top.Y+58), a.SteeringHints(true)[step.hint]
	keys.Does = ""
	u.Text(fmt.Sprintf("LESSON  %d OF %d", s.step+1, len(lessonSteps)), middle.Add(0, -38), theme.Caption.Aligned(draw.Center))
	titleEnd := middle.Add(u.Width(step.title, title)/2, 0)
	if !a.UsedTouch() { // which has no keys to show beside it
		titleEnd.X -= 40
	}
	u.Text(step.title, titleEnd, title)
	u.Hints(titleEnd.Add(22, 2), draw.Left, keys)
	text, style := step.text, theme.Body.In(theme.Ink).Aligned(draw.Center)
	if a.UsedTouch() {
		text, style = cmp.Or(step.byTouch, text), style.Sized(24)
	}
	u.Text(text, middle.Add(0, 42), style)
}

func (s *lessonScreen) Close(a *view.App) { a.Release(s.match) }
