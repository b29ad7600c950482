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

	"github.com/backtrack-game/backtrack/client/internal/device"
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
	// praiseTicks is how long a step that is done stays up, and readTicks one that then has more to say.
	praiseTicks = sim.TicksPerSecond / 2
	readTicks   = 5 * sim.TicksPerSecond
	// stuckTicks is how long a step goes before it offers to be skipped.
	stuckTicks = 10 * sim.TicksPerSecond
	// shotTicks is the time between the target's shots.
	shotTicks = 2 * sim.TicksPerSecond
	// The pupil has the first seat, and a target the second.
	pupil, target = 0, 1
)

// A lessonStep asks for one thing.
type lessonStep struct {
	title, text string
	byTouch     string // in place of text, which says nothing of where a thumb goes
	after       string // is shown once it is done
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
	{title: "Pick a bullet up", text: "You have three, shown beneath you. Each that you fire drops as a gold ring, for anyone to take.", hint: view.MoveHint,
		done: pupilDid(model.Reloaded)},
	{title: "Dash", text: "The arrow beneath you is lit while a dash is ready.",
		byTouch: "Tap DASH while you move. The arrow beneath you is lit while a dash is ready.", hint: view.DashHint, done: pupilDid(model.Dashed)},
	{title: "Catch a bullet", text: "Dash into it just before it reaches you, and it is yours.",
		byTouch: "Move toward it and tap DASH just before it reaches you, and it is yours.", hint: view.DashHint, underFire: true,
		done: pupilDid(model.Caught)},
	{title: "Backtrack", text: "Let the target hit you, and then backtrack at once: you snap back to your ghost, and the hit is undone.",
		byTouch: "Let the target hit you, and then tap BACKTRACK at once: you snap back, and the hit is undone.", hint: view.BacktrackHint, underFire: true,
		after: "Once a round, and mind where you land: while you glow red, any hit knocks you out. Now for a real match!",
		done:  pupilDid(model.Healed)},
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

	step int // an index into lessonSteps
	progress
}

// progress is how far the pupil is with one step.
type progress struct {
	ticks int32 // since it began, or was done
	done  bool
	did   seen
	// read is the last tick whose events are in did, in the match with that serial.
	read   int32
	serial int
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
	rules.BulletSpeed, rules.CatchTicks, rules.ReadyTicks = rules.BulletSpeed*3/4, rules.DashTicks, 1 // a first catch must be easy
	rules.HP, rules.MaxAmmo = 5, rules.Ammo                                                           // with full hands, the target leaves the pupil's bullets where they drop

	s := &lessonScreen{}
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
		a.Report(PlayBot(a, modes.Plan{}.Wish(), sim.Rookie))
		a.Screens()[len(a.Screens())-1].Run(a) // so that the keys stay in play
		return
	}
	area := a.Stage()
	area.CutTop(lessonHeight)
	area.CutBottom(view.FooterHeight)
	s.arena.DrawMaze(a, frame, area)
	s.drawStep(a)
	step := &lessonSteps[s.step]
	a.Wants = view.Wants{Title: "Lesson: " + step.title, Motion: true, Steering: true, Teaching: taught[step.hint]}
	hints := a.SteeringHints(true)
	if !s.done && s.ticks >= stuckTicks {
		hints = append(hints, a.Either("skip this step", "Tab", "X"))
		if a.UI.TookKey(device.KeyTab) || a.UI.Took(ui.Extra) {
			s.nextStep()
		}
	}
	a.Footer(append(hints, a.Either("skip the lesson", "Esc", "Start"))...)
	if a.UI.Took(ui.Menu) {
		a.Pop()
	}
}

// follow notes what has happened, and moves on once a step has been done.
func (s *lessonScreen) follow(a *view.App, frame *match.Frame) {
	if s.step == len(lessonSteps) {
		return
	}
	world, step := frame.ConfirmedWorld, &lessonSteps[s.step]
	s.note(frame)
	s.mark.Store(nil)
	// The target shoots at the end of each wait, so the first gives time to read.
	if due := s.ticks%shotTicks >= shotTicks*7/8; step.underFire && due && !s.done {
		s.mark.Store(&world.Bodies[pupil].Pos)
	}
	wait := int32(praiseTicks)
	if step.after != "" {
		wait = readTicks
	}
	body := &world.Bodies[pupil]
	switch {
	case !s.done && step.done(world, &s.did):
		s.done, s.ticks = true, 0
		a.Play(sound.RoundWon)
	case s.done && s.ticks >= wait:
		s.nextStep()
	case !s.done && step.hint == view.BacktrackHint && body.Backtrack == model.Spent && body.Exposed < 0.5:
		s.match.Rematch() // the only way to another backtrack
	}
}

func (s *lessonScreen) nextStep() {
	s.step, s.progress = s.step+1, progress{read: s.read, serial: s.serial}
}

// note takes in the ticks that are new.
func (p *progress) note(frame *match.Frame) {
	if frame.Serial != p.serial {
		p.serial, p.read = frame.Serial, 0
	}
	for _, event := range model.AppendEvents(nil, frame.Worlds) {
		if event.Tick > p.read {
			p.did[event.Seat][event.Kind] = true
		}
	}
	p.ticks, p.read = p.ticks+frame.ConfirmedWorld.Tick-p.read, frame.ConfirmedWorld.Tick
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
	if s.done {
		text = cmp.Or(step.after, text)
	} else if step.hint == view.BacktrackHint && s.match.Status().ConfirmedWorld.Bodies[pupil].CanUndo {
		text, style = "Now!", theme.Heading.Sized(28).In(theme.Gold).Aligned(draw.Center)
	}
	u.Text(text, middle.Add(0, 42), style)
}

func (s *lessonScreen) Close(a *view.App) { a.Release(s.match) }
