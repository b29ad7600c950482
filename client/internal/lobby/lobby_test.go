package lobby

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/plain"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/duel"
	"github.com/backtrack-game/backtrack/sim/maze"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// A pair is both sides, whose messages travel only when a test says so.
type pair struct {
	t           testing.TB
	host, guest *Lobby
	now         time.Time
}

func meet(tb testing.TB) *pair {
	p := &pair{t: tb, host: Host("Ann", modes.Plan{}), now: time.Unix(0, 0)}
	p.welcome("Bo")
	return p
}

func (p *pair) welcome(name string) {
	p.guest = Guest(name)
	p.host.Meet(p2p.Met{PeerName: name})
	p.guest.Meet(p2p.Met{PeerName: "Ann"})
	p.settle()
}

func (p *pair) deliver(from, to *Lobby) {
	from.Flush(func(data []byte) error {
		if len(data) > p2p.MaxMessage {
			p.t.Fatalf("a note of %d bytes: %s", len(data), data)
		}
		to.Hear(p.now, data)
		return nil
	})
}

func (p *pair) settle() {
	for range 2 {
		p.deliver(p.guest, p.host)
		p.deliver(p.host, p.guest)
	}
}

func (p *pair) play(id uint64, outcome sim.Outcome) {
	for _, l := range []*Lobby{p.host, p.guest} {
		l.Begin()
		l.Finish(id, outcome)
	}
	p.settle()
}

func (p *pair) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func want[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s: %v, want %v", what, got, wanted)
	}
}

func TestTheGuestSeesThePlanThatTheHostSets(t *testing.T) {
	p, layout := meet(t), maze.GenerateLayout(3)
	p.host.Tally = Tally{[2]uint16{math.MaxUint16, math.MaxUint16}, math.MaxUint16, math.MaxUint64}
	longest := strings.Repeat("\"\u20d0", maxMazeName) // four bytes each, and JSON adds one
	p.must(p.host.SetPlan(modes.Plan{Variant: duel.OneHit, FirstTo: 7, NoPickups: true, Maze: &layout, MazeName: longest, Seed: new(uint64(math.MaxUint64))}))
	p.settle()
	want(t, "the wish", string(p.guest.Plan.Wish().Encode()), string(p.host.Plan.Wish().Encode()))
	want(t, "the maze's name", p.guest.Plan.MazeName, longest)
	want(t, "a guest's plan refused", p.guest.SetPlan(modes.Plan{}) != nil, true)
}

func TestBeingReadyForOnePlanIsNotBeingReadyForTheNext(t *testing.T) {
	p := meet(t)
	p.guest.SetReady(true)
	p.must(p.host.SetPlan(modes.Plan{Mode: modes.Ricochet})) // the two messages cross
	p.host.SetReady(true)
	p.deliver(p.guest, p.host)
	want(t, "the host votes", p.host.Votes(), false)
	p.settle()
	want(t, "the guest's view", p.guest.Ready, [2]bool{true, false})

	p.guest.SetReady(true)
	p.settle()
	want(t, "both vote", p.host.Votes() && p.guest.Votes(), true)
	p.guest.SetReady(false)
	p.settle()
	want(t, "the host votes", p.host.Votes(), false)
}

func TestOnceTheHostHasVotedTheTermsStand(t *testing.T) {
	p, layout := meet(t), maze.GenerateLayout(3)
	p.play(1, sim.Player1Won)
	p.host.SetReady(true)
	p.guest.SetReady(true)
	p.settle()
	p.host.Voted()
	want(t, "a new plan refused", p.host.SetPlan(modes.Plan{Variant: duel.OneHit}) != nil, true)
	p.must(p.guest.PickMaze("late", &layout))
	p.host.SetReady(false)
	p.settle()
	p.welcome("Bo") // after a crash
	want(t, "the plan", *p.guest.Plan, modes.Plan{})
	want(t, "who is ready", p.guest.Ready, [2]bool{true, false})

	p.play(2, sim.Draw)
	p.must(p.host.SetPlan(modes.Plan{Variant: duel.OneHit}))
}

func TestAMatchIsCountedOnceWhicheverSideIsSureOfItFirst(t *testing.T) {
	p := meet(t)
	p.play(1, sim.Player2Won)
	p.host.Finish(2, sim.Draw)
	p.settle()
	p.guest.Finish(2, sim.Draw)
	p.guest.Finish(3, sim.Player1Won)
	p.host.Finish(3, sim.Player1Won)
	p.settle()
	want(t, "the host's", p.host.Tally, Tally{[2]uint16{1, 1}, 1, 3})
	want(t, "the guest's", p.guest.Tally, p.host.Tally)

	p.welcome("Bo") // after a crash
	want(t, "the guest's", p.guest.Tally.Wins, [2]uint16{1, 1})
}

func TestOnlyAGuestWhoLostPicksTheMazeAndTheNextGuestInheritsNothing(t *testing.T) {
	p, layout := meet(t), maze.GenerateLayout(3)
	p.play(1, sim.Player2Won)
	want(t, "a winner's pick refused", p.guest.PickMaze("mine", &layout) != nil, true)
	p.must(p.guest.post(message{Pick: new(writeMaze("mine", &layout))}))
	p.settle()
	want(t, "the maze", p.host.Plan.Maze, nil)

	p.play(2, sim.Player1Won)
	p.must(p.guest.PickMaze("walls", &maze.Layout{}))
	p.must(p.guest.PickMaze("mine", &layout))
	p.must(p.guest.Say(p.now, 1, "that one"))
	p.settle()
	want(t, "the maze", *p.guest.Plan.Maze, layout)
	want(t, "changed", p.guest.Changed, true)

	p.welcome("Bo") // who has crashed, and is handed the match after the host's state
	p.guest.Begin()
	want(t, "still changed, and still to pick", p.guest.Changed && p.guest.GuestPicks, true)

	longer := *p.host.Plan
	longer.FirstTo = 7
	p.must(p.host.SetPlan(longer))
	p.host.Part()
	p.welcome("Cy")
	want(t, "the plan", *p.guest.Plan, modes.Plan{FirstTo: 7})
	want(t, "the tally", p.guest.Tally, Tally{})
	want(t, "the lines", len(p.host.Chat), 0)
}

func TestWithAGameThatDoesNotTalkThereIsOnlyTheVote(t *testing.T) {
	host := Host("Ann", modes.Plan{})
	host.Meet(p2p.Met{PeerName: "Bo"})
	host.Finish(1, sim.Player1Won)
	host.SetReady(true)
	host.Voted()
	host.SetReady(false)
	want(t, "the host is still ready", host.Ready[0], true)
	want(t, "the host votes again", host.Votes(), false)
	want(t, "the guest picks", host.GuestPicks, false)
	want(t, "chat refused", host.Say(time.Time{}, 1, "hello") != nil, true)
	host.HearVote()
	want(t, "both ready", host.BothReady(), true)
}

func TestChatStaysTextWithinItsBounds(t *testing.T) {
	p := meet(t)
	p.must(p.guest.Say(p.now, 1, "\x1b[2J\u202ehi\n"+strings.Repeat("<", 500)))
	p.settle()
	heard := p.host.Chat[0].Text
	want(t, "the line", heard, "\ufffd[2J\ufffdhi "+strings.Repeat("<", MaxLine-8))

	said := 1
	for p.guest.Say(p.now, 1, "again") == nil {
		said++
	}
	want(t, "lines said at once", said, sayBurst)
	for range 100 {
		p.host.Hear(p.now, []byte(`{"say":"flood"}`))
	}
	want(t, "lines heard at once", len(p.host.Chat), hearBurst)

	shown := p.host.View
	for i := range 2 * maxChat {
		p.now = p.now.Add(sayEvery)
		p.must(p.host.Say(p.now, 1, fmt.Sprint(i)))
		p.settle()
	}
	want(t, "lines kept", len(p.host.Chat), maxChat)
	want(t, "an earlier view", shown.Chat[0].Text, heard)
}

func TestChatArrivesAsItWasSpelled(t *testing.T) {
	p := meet(t)
	for _, text := range []string{"می\u200cخواهم 👩\u200d🚀", strings.Repeat("<\u20d0", MaxLine)} {
		p.must(p.host.Say(p.now, 1, text))
		p.settle()
		want(t, "the line", p.guest.Chat[len(p.guest.Chat)-1].Text, text)
	}
}

func TestMutingHidesWhatWasSaidAndDropsWhatFollows(t *testing.T) {
	p := meet(t)
	p.must(errors.Join(p.host.Say(p.now, 1, "mine"), p.guest.Say(p.now, 1, "before")))
	p.settle()
	p.host.Mute(true)
	p.must(p.guest.Say(p.now, 1, "during"))
	p.settle()
	p.host.Mute(false)
	p.must(p.guest.Say(p.now, 1, "after"))
	p.settle()
	if chat := p.host.Chat; len(chat) != 2 || chat[0].Text != "mine" || chat[1].Text != "after" {
		t.Errorf("the chat is %v", chat)
	}
}

func TestANameThatIsTakenInTheRoomOutlastsARejoinAndStaysText(t *testing.T) {
	p := meet(t)
	p.host.Rename("Ada\x1b")
	p.host.Rename(" ")
	p.settle()
	names := [2]string{plain.Name("Ada\x1b", ""), "Bo"}
	want(t, "the names", p.guest.Names, names)
	p.welcome("Bo") // who is greeted by Ann
	want(t, "the names after a rejoin", p.guest.Names, names)
}

func TestAHostWhoComesBackRecallsTheEvening(t *testing.T) {
	p := meet(t)
	p.must(p.guest.Say(p.now, 1, "hi"))
	p.play(1, sim.Player2Won)
	kept := p.host.Memory
	kept.Chat = append(kept.Chat, Line{From: 7, Text: "from nobody"})
	p.host = Host("Ann", modes.Plan{})
	p.host.Recall(kept)
	p.host.Meet(p2p.Met{PeerName: "Bo"})
	p.host.Finish(1, sim.Player2Won)
	p.settle()
	want(t, "the tally", p.guest.Tally.Wins, [2]uint16{0, 1})
	want(t, "the chat", len(p.host.Chat) == 1 && p.host.Chat[0].Text == "hi", true)
}

func TestNotesWaitInOrderWhileTheSeatRefusesThem(t *testing.T) {
	p := meet(t)
	var refused error
	for i := 0; refused == nil; i++ {
		p.now = p.now.Add(sayEvery)
		refused = p.host.Say(p.now, 1, fmt.Sprint(i))
		p.host.Flush(func([]byte) error { return p2p.ErrBacklog })
	}
	want(t, "lines taken", len(p.host.Chat), maxOutbox)
	p.settle()
	want(t, "the first line", p.guest.Chat[0].Text, "0")
}

func FuzzNotes(f *testing.F) {
	seed, layout := meet(f), maze.GenerateLayout(3)
	seed.play(1, sim.Player1Won)
	seed.must(errors.Join(seed.host.PickMaze("a", &layout), seed.guest.PickMaze("b", &layout), seed.guest.Say(seed.now, 1, "hi")))
	seed.guest.SetReady(true)
	seed.guest.Rename("Cy")
	for _, l := range []*Lobby{seed.host, seed.guest} {
		l.Flush(func(data []byte) error {
			f.Add(data)
			return nil
		})
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		p := meet(t)
		p.play(1, sim.Player1Won)
		for _, l := range []*Lobby{p.host, p.guest} {
			l.Hear(p.now, data)
			want(t, "made ready by the other", l.Ready[l.Me], false)
			want(t, "this player's name", l.Names[l.Me], [2]string{"Ann", "Bo"}[l.Me])
			want(t, "the other's", l.Names[l.Other()], plain.Line(plain.Cut(l.Names[l.Other()], plain.MaxName)))
			for _, line := range l.Chat {
				want(t, "the line", line.Text, plain.Line(plain.Cut(line.Text, MaxLine)))
			}
			if l.Plan == nil {
				continue
			}
			want(t, "the maze's name", l.Plan.MazeName, plain.Line(l.Plan.MazeName))
			_, err := modes.Game{}.Open(l.Plan.Wish(), 1)
			p.must(err)
		}
		p.settle()
	})
}
