package p2p

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/diagnosis"
	"github.com/backtrack-game/backtrack/p2p/internal/input"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/playerlist"
	"github.com/backtrack-game/backtrack/p2p/internal/playhead"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/referee"
	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/room"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// followEvery is how often a spectator asks for more.
	followEvery = 100 * time.Millisecond
	// usualLag is how far behind the referee a spectator plays. Inputs come in
	// lumps of a quarter of a second, and two lost reports in a row are common on poor Wi-Fi.
	usualLag = 750 * time.Millisecond
	// maxLag bounds the states held ahead of the one shown.
	maxLag = 4 * usualLag
	// keptShown is more than a late turn plays at once, so that a program can see every tick.
	keptShown = time.Second
	// lagSpan is how long an error in the lag would take to be made up at the
	// pace that it starts with. It is long, so that the lumps do not show.
	lagSpan = 8333 * time.Millisecond
	// maxBadFeeds is how often the spectator's own simulation may differ from the referee's in one match.
	maxBadFeeds = 3
)

// Spectator follows a match through the relay's referee, a little behind. It
// talks to no player, so it cannot slow or steer them. It is
// not safe for concurrent use.
//
// Its events are Started (with only Match, Tick and Source), Interrupted,
// Resumed, Finished, Players, PeerLeft and *Failure.
type Spectator[S any, I rollback.Input] struct {
	lifecycle
	game  rollback.Game[S, I]
	rate  traits.Rate
	copy  traits.Copy[S]
	route route.Route
	room  *room.Room

	match protocol.Match
	// states has the one shown first, and then those simulated ahead of it.
	states   []S
	spare    []S // states that have been shown, whose memory serves again
	previous []S // those shown last, the oldest first, since any jump
	tick     rollback.Tick
	newest   *playhead.Playhead[S, I] // at the last of states
	next     *protocol.Checkpoint
	early    input.Early[rollback.Tick, protocol.Feed]
	fetching bool
	follow   pace.Every
	badFeeds int

	effects      rollback.EffectLog[any]
	effectsTaken rollback.Tick

	introduction *Introduction
	introduced   bool // since the relay last gave the place

	playing, finished  bool
	progress           progress
	lastBeat, nextBeat time.Time
	// closed says that the players have left the room for good.
	closed bool
}

// open gives the zero Spectator its game and its route, whose Keys must come from a watch code.
func (w *Spectator[S, I]) open(game rollback.Game[S, I], r route.Route) (err error) {
	if game == nil || !r.Keys.Code.WatchOnly() {
		return errors.New("a spectator needs a game, and the keys of a watch code")
	}
	if err := traits.Check[S, I](game); err != nil {
		return err
	}
	if traits.Large(game) {
		return fmt.Errorf("this game cannot be watched: its state may take %d bytes, and a relay holds at most %d; ask for a recording",
			traits.MaxState(game), MaxState)
	}
	r.SeatKey, r.Rand = nil, cmp.Or(r.Rand, rand.Reader)
	if w.room, err = r.OpenRoom(protocol.Watcher, referee.For(game)); err != nil {
		return err
	}
	w.lifecycle, w.game, w.route, w.fetching = newLifecycle(watching, r.Logger), game, r, true
	w.rate, w.copy = traits.RateOf(game), traits.CopyOf[S](game)
	return nil
}

// awaitEntry gives up on a room that cannot be entered.
func (w *Spectator[S, I]) awaitEntry() *Failure {
	if evidence, stuck := unansweredEntry(&w.route, &w.turn, w.room, protocol.Watcher); stuck && !mayYetConnect(evidence) {
		return failureOf(diagnosis.Of(evidence))
	}
	return refusedEntry(&w.route, &w.turn, w.room, protocol.Watcher)
}

// watcher is a spectator as a [datagram.Machine].
type watcher[S any, I rollback.Input] struct{ *Spectator[S, I] }

func (w watcher[S, I]) Receive(now time.Time, d datagram.Datagram) {
	w.room.Receive(now, d)
	for message, ok := w.room.Next(now); ok; message, ok = w.room.Next(now) {
		w.hear(message)
	}
}

func (w watcher[S, I]) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	w.turn = pace.NewTurn(now, longestSleep)
	w.room.Begin(&w.turn)
	if w.in(watching) {
		w.endOn(w.awaitEntry())
		if !w.full() && w.turn.Every(&w.follow, followEvery) {
			w.room.Send(now, &protocol.Follow{Match: w.match, Next: max(w.head(), 0)})
		}
		w.postIntroduction()
		w.play(now)
		w.advanceOutcome()
	}
	if w.in(leaving) || w.closed {
		w.room.Leave(now)
	}
	w.dropOut() // a spectator who is leaving has nobody to say goodbye to, or to wait for
	w.room.Exchange(&w.turn)
	if w.playing && !w.Done() {
		w.turn.WakeBy(w.nextBeat)
	}
	return w.room.Outgoing(), w.turn.Wake
}

func (w *Spectator[S, I]) head() rollback.Tick { return w.tick + rollback.Tick(len(w.states)-1) }

func (w *Spectator[S, I]) full() bool { return len(w.states) >= w.rate.Ticks(maxLag) }

// hold adds a copy of state to those that are yet to be shown.
func (w *Spectator[S, I]) hold(state *S) {
	if last := len(w.spare) - 1; last >= 0 {
		w.states, w.spare = append(w.states, w.spare[last]), w.spare[:last]
	} else {
		w.states = append(w.states, *new(S))
	}
	w.copy(&w.states[len(w.states)-1], state)
}

func (w *Spectator[S, I]) hear(message []byte) {
	switch wire.KindOf(message) {
	case protocol.KindAdmitted:
		if w.introduced = false; w.fetching {
			w.fetch()
		}
	case protocol.KindCheckpoint:
		decode(message, w.hearCheckpoint)
	case protocol.KindFeed:
		decode(message, w.hearFeed)
	case protocol.KindRefused:
		decode(message, w.hearRefusal)
	case protocol.KindPlayerList:
		decode(message, w.hearPlayerList)
	}
}

// Introduce has the host told who is watching, in an [Audience]. The relay cannot read it. Only the first call counts.
func (w *Spectator[S, I]) Introduce(as Introduction) { w.introduction = cmp.Or(w.introduction, &as) }

func (w *Spectator[S, I]) postIntroduction() {
	if as := w.introduction; as != nil && !w.introduced && !w.room.Entered().IsZero() {
		w.introduced = true
		w.room.SendReliably(playerlist.Seal(playerlist.List{Names: [2]string{as.Name}, SeatOpen: as.Waiting}, w.route.Keys, w.route.Rand))
	}
}

func (w *Spectator[S, I]) hearPlayerList(sealed protocol.PlayerList) {
	if players, ok := playerlist.Open(sealed, w.route.Keys); ok {
		w.tell(Players(players))
	}
}

func (w *Spectator[S, I]) hearCheckpoint(checkpoint protocol.Checkpoint) {
	if w.fetching {
		w.next, w.fetching = &checkpoint, false
	}
}

func (w *Spectator[S, I]) hearRefusal(refused protocol.Refused) {
	switch refused.Why {
	case protocol.NoReferee:
		w.endOn(failf(RelayRefused, "%s", refusalText(refused.Why)))
	case protocol.UnknownRoom, protocol.RoomIdle, protocol.RoomTooOld:
		w.closed = true
	}
}

func (w *Spectator[S, I]) fetch() {
	w.fetching = true
	w.room.SendReliably(protocol.Signal(protocol.KindFetch))
}

func (w *Spectator[S, I]) hearFeed(feed protocol.Feed) {
	if feed.From > w.head() && len(feed.Inputs) > 0 {
		w.early.Hold(feed.From, feed)
	}
	for ok := true; ok; feed, ok = w.early.Take(w.head()) {
		w.takeFeed(feed)
	}
}

func (w *Spectator[S, I]) takeFeed(feed protocol.Feed) {
	if ofAnotherMatch := w.next != nil || feed.Match != w.match; ofAnotherMatch {
		return
	}
	if caughtUp := len(feed.Inputs) == 0 && !feed.Lost; caughtUp {
		w.closed = w.closed || feed.Closed
		return
	}
	known := int(w.head() - feed.From)
	if leavesGap := known < 0; leavesGap || w.fetching || w.full() {
		return
	}
	switch {
	case feed.Lost:
		w.fetch()
	case known < len(feed.Inputs):
		w.simulate(feed.Inputs[known:], feed.Running)
	}
}

// simulate adds the states that inputs lead to, if they end on the referee's running hash.
func (w *Spectator[S, I]) simulate(inputs [][2]input.Packed, want rollback.Running) {
	held, ahead := len(w.states), w.newest.Clone()
	for _, packed := range inputs {
		pair, ok := input.UnpackPair[I](packed)
		if !ok || ahead.Over() {
			break
		}
		ahead.Step(pair)
		w.hold(&ahead.State)
	}
	if ahead.Running == want {
		w.newest = ahead
		return
	}
	w.states = w.states[:held]
	w.effects.Rewind(w.head() + 1)
	switch w.badFeeds++; {
	case w.room.Grant().Embedded: // its snapshot would be the host's word alone
		w.endOn(failf(BuildsDiffer, "this game and the host's get different results from the same moves, so the match cannot be shown; you need the same build"))
	case w.badFeeds >= maxBadFeeds:
		w.endOn(failf(DesyncPersists, "this machine keeps simulating the match differently from the relay"))
	default:
		w.fetch()
	}
}

// play shows the next tick when it is due, at a pace that holds the lag steady.
func (w *Spectator[S, I]) play(now time.Time) {
	if w.next != nil && len(w.states) <= 1 {
		w.load()
	}
	lag, lagTicks := len(w.states)-1, w.rate.Ticks(usualLag)
	if lag <= 0 {
		w.playing = false
		return
	}
	ending := w.closed || w.fetching || w.next != nil || w.game.Over(&w.states[lag])
	hasEnough := lag >= lagTicks || ending
	starts := !w.playing && hasEnough
	wasPaused := w.playing && now.Sub(w.nextBeat) > interruptAfter
	if starts || wasPaused {
		w.playing, w.nextBeat = true, now
	}
	for ; w.playing && lag > 0 && !now.Before(w.nextBeat); lag-- {
		if ending {
			w.showNext(max(lag-lagTicks, 0))
		} else {
			w.showNext(lag - lagTicks)
		}
	}
}

// showNext moves on by a tick, which lasts less the more ticks there are to spare.
func (w *Spectator[S, I]) showNext(spare int) {
	if w.previous = append(w.previous, w.states[0]); len(w.previous) > w.rate.Ticks(keptShown) {
		w.spare, w.previous = append(w.spare, w.previous[0]), w.previous[1:]
	}
	w.states, w.tick = w.states[1:], w.tick+1
	w.lastBeat = w.nextBeat
	period := w.rate.Period()
	w.nextBeat = w.nextBeat.Add(period - period*time.Duration(spare)/time.Duration(w.rate.Ticks(lagSpan)))
}

// load jumps to the checkpoint that was fetched.
func (w *Spectator[S, I]) load() {
	c := w.next
	w.next = nil
	head, err := playhead.New(w.game, c.Snapshot)
	if err != nil {
		w.endOn(failf(ProtocolViolated, "the match's snapshot cannot be played: %v", err))
		return
	}
	if len(w.states) == 0 || c.Match != w.match {
		w.finished, w.badFeeds = false, 0
		w.effects, w.effectsTaken = rollback.EffectLog[any]{}, 0
		w.progress, w.lastBeat = progress{}, time.Time{}
		w.tell(Started{Match: int(c.Match), Tick: c.Snapshot.Tick, Source: FromRelay})
	}
	w.match, w.states, w.tick, w.newest = c.Match, w.states[:0], head.Tick, head
	w.previous, w.early, head.Effects = nil, input.Early[rollback.Tick, protocol.Feed]{}, &w.effects
	w.hold(&head.State)
}

func (w *Spectator[S, I]) advanceOutcome() {
	if state := w.State(); state != nil && !w.finished {
		w.progress.track(&w.lifecycle, w.tick, w.playedAny())
		if w.game.Over(state) {
			w.finished = true
			w.tell(Finished{Tick: w.tick, Hash: w.game.Hash(state)})
		}
	}
	// A spectator who was paused must listen again before it finds the relay silent.
	unheard := w.turn.Waited(w.room.Heard(), OutageLimit) && w.room.Silent()
	lost := !w.room.Entered().IsZero() && unheard
	moreToShow := len(w.states) > 1 || w.next != nil
	moreMayCome := !w.closed && !lost
	if moreToShow || moreMayCome {
		return
	}
	switch {
	case w.finished:
		w.tell(PeerLeft{})
		w.Leave()
	case w.closed:
		w.endOn(failf(PeerQuit, "the players left before the match ended"))
	default:
		w.endOn(sharedFailure(Timeout))
	}
}

// playedAny tells an interruption from the first filling of the buffer.
func (w *Spectator[S, I]) playedAny() bool { return !w.lastBeat.IsZero() }

// State returns the state to show, which is confirmed, or nil before the
// first. It must not be changed, and is valid until the spectator next runs.
func (w *Spectator[S, I]) State() *S {
	if len(w.states) == 0 {
		return nil
	}
	return &w.states[0]
}

// Tick returns the tick of State. It moves one step at a time, except at a snapshot.
func (w *Spectator[S, I]) Tick() rollback.Tick { return w.tick }

// Confirmed is Tick, since a spectator predicts nothing.
func (w *Spectator[S, I]) Confirmed() rollback.Tick { return w.tick }

// StateAt is like State for the ticks of the last second, and nil for any other.
func (w *Spectator[S, I]) StateAt(tick rollback.Tick) *S {
	switch ago := int(w.tick - tick); {
	case ago == 0:
		return w.State()
	case ago > 0 && ago <= len(w.previous):
		return &w.previous[len(w.previous)-ago]
	}
	return nil
}

// Effects is like [Seat.Effects], for the ticks that have been shown. Each is Certain at once.
func (w *Spectator[S, I]) Effects() []rollback.Effect[any] {
	// A snapshot may have gone back to ticks that were shown already.
	repeated := func(effect rollback.Effect[any]) bool { return effect.Tick <= w.effectsTaken }
	effects := slices.DeleteFunc(w.effects.Take(w.tick, w.tick), repeated)
	w.effectsTaken = max(w.effectsTaken, w.tick)
	return effects
}

// Fraction is like [Seat.Fraction].
func (w *Spectator[S, I]) Fraction() float64 { return fraction(w.lastBeat, w.turn.Now, w.nextBeat) }

// Leave stops watching. The spectator is Done after it next runs.
func (w *Spectator[S, I]) Leave() { w.move(quit) }
