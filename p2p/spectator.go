package p2p

import (
	"cmp"
	"crypto/rand"
	"errors"
	"time"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/room"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// followEvery is how often a spectator asks for more.
	followEvery = 100 * time.Millisecond
	// lagTicks is how far behind the referee a spectator plays. Inputs come in
	// lumps of about 15 ticks, and one lost report makes that 30.
	lagTicks = 36
	// maxLagTicks bounds the states held ahead of the one shown.
	maxLagTicks = 4 * lagTicks
	// lagGain turns each tick of error in the lag into a change of pace of
	// 0.2%, so that the lumps do not show.
	lagGain = 500
	// maxBadFeeds is how often the spectator's own simulation may differ from the referee's.
	maxBadFeeds = 3
)

// Spectator follows a match through the relay's referee, a little behind. It
// talks to no player, so it cannot slow or steer them. It is a
// [datagram.Machine], and is not safe for concurrent use.
//
// Its events are Started (with only Match, Tick and Source), Interrupted,
// Resumed, Finished, PeerLeft and *Failure.
type Spectator[S any, I rollback.Input] struct {
	game   rollback.Game[S, I]
	route  Route
	room   *room.Room
	events eventQueue

	match protocol.Match
	// states has the one shown first, and then those simulated ahead of it.
	states   []S
	tick     rollback.Tick
	newest   *rollback.Playhead[S, I] // at the last of states
	next     *protocol.Checkpoint
	fetching bool
	follow   pace.Every
	badFeeds int

	playing, finished  bool
	progress           progress
	lastBeat, nextBeat time.Time
	turn               pace.Turn

	closed, leaving, done bool
	failure               *Failure
}

// NewSpectator returns a spectator. The route's Keys must come from a watch code.
func NewSpectator[S any, I rollback.Input](game rollback.Game[S, I], route Route) (*Spectator[S, I], error) {
	if game == nil || !route.Keys.Code.WatchOnly() {
		return nil, errors.New("a spectator needs a game, and the keys of a watch code")
	}
	route.SeatKey, route.Rand = nil, cmp.Or(route.Rand, rand.Reader)
	w := &Spectator[S, I]{game: game, route: route, fetching: true}
	var err error
	if w.room, err = route.openRoom(protocol.Watcher, referee.For(game)); err != nil {
		return nil, err
	}
	return w, nil
}

// Receive implements [datagram.Machine].
func (w *Spectator[S, I]) Receive(now time.Time, d datagram.Datagram) {
	w.room.Receive(now, d)
	for message := range w.room.Messages(now) {
		w.hearRelay(now, message)
	}
}

// Advance implements [datagram.Machine].
func (w *Spectator[S, I]) Advance(now time.Time) ([]datagram.Datagram, time.Time) {
	w.turn = pace.Turn{Now: now}
	w.room.Begin(&w.turn)
	if !w.leaving {
		w.fail(w.route.entryFailure(&w.turn, w.room))
		if len(w.states) < maxLagTicks && w.follow.Due(now, followEvery) {
			w.room.Send(now, &protocol.Follow{Match: w.match, Next: max(w.head(), 0)})
		}
		w.play(now)
		w.advanceOutcome(now)
	}
	if w.leaving || w.closed {
		w.room.Leave(now)
		w.done = w.leaving
	}
	w.room.Exchange(&w.turn)
	send, wake := w.room.Outgoing(), now.Add(pollEvery)
	if w.playing && !w.done {
		wake = pace.Earlier(wake, w.nextBeat)
	}
	return send, wake
}

func (w *Spectator[S, I]) head() rollback.Tick { return w.tick + rollback.Tick(len(w.states)-1) }

func (w *Spectator[S, I]) hearRelay(_ time.Time, message []byte) {
	var (
		checkpoint protocol.Checkpoint
		feed       protocol.Feed
		refused    protocol.Refused
	)
	switch {
	case wire.KindOf(message) == protocol.KindAdmitted && w.fetching:
		w.fetch()
	case wire.Unmarshal(message, &checkpoint) && w.fetching:
		w.next, w.fetching = &checkpoint, false
	case wire.Unmarshal(message, &feed):
		w.hearFeed(&feed)
	case !wire.Unmarshal(message, &refused):
	case refused.Why == protocol.NoReferee:
		w.fail(failf(RelayRefused, "%s", refusalText(refused.Why)))
	case refused.Why == protocol.UnknownRoom || refused.Why == protocol.RoomIdle || refused.Why == protocol.RoomTooOld:
		w.closed = true
	}
}

func (w *Spectator[S, I]) fetch() {
	w.fetching = true
	w.room.SendReliably(protocol.Signal(protocol.KindFetch))
}

func (w *Spectator[S, I]) hearFeed(feed *protocol.Feed) {
	switch known := int(w.head() - feed.From); {
	case w.next != nil || feed.Match != w.match:
	case len(feed.Inputs) == 0 && !feed.Lost:
		w.closed = w.closed || feed.Closed
	case w.fetching || known < 0 || len(w.states) >= maxLagTicks:
	case feed.Lost:
		w.fetch()
	case known < len(feed.Inputs):
		w.simulate(feed.Inputs[known:], feed.Running)
	}
}

// simulate adds the states that inputs lead to, if they end on the referee's running hash.
func (w *Spectator[S, I]) simulate(inputs [][2]uint32, want rollback.Running) {
	held, ahead := len(w.states), w.newest.Clone()
	for _, pair := range inputs {
		if ahead.Over() {
			break
		}
		ahead.Step([2]I{I(pair[0]), I(pair[1])})
		w.states = append(w.states, ahead.State)
	}
	if ahead.Running == want {
		w.newest = ahead
		return
	}
	w.states = w.states[:held]
	if w.badFeeds++; w.badFeeds >= maxBadFeeds {
		w.fail(failf(DesyncPersists, "this machine keeps simulating the match differently from the relay"))
	}
	w.fetch()
}

// play shows the next tick when it is due, at a pace that holds the lag steady.
func (w *Spectator[S, I]) play(now time.Time) {
	if w.next != nil && len(w.states) <= 1 {
		w.load()
	}
	lag := len(w.states) - 1
	if lag <= 0 {
		w.playing = false
		return
	}
	ending := w.closed || w.fetching || w.next != nil || w.game.Over(&w.states[lag])
	if !w.playing && (lag >= lagTicks || ending) || w.playing && now.Sub(w.nextBeat) > interruptAfter {
		w.playing, w.nextBeat = true, now
	}
	if !w.playing || now.Before(w.nextBeat) {
		return
	}
	if ending {
		lag = max(lag, lagTicks)
	}
	w.states, w.tick = w.states[1:], w.tick+1
	w.lastBeat = w.nextBeat
	w.nextBeat = w.nextBeat.Add(rollback.TickPeriod - rollback.TickPeriod*time.Duration(lag-lagTicks)/lagGain)
}

// load jumps to the checkpoint that was fetched.
func (w *Spectator[S, I]) load() {
	c := w.next
	w.next = nil
	head, err := rollback.NewPlayhead(w.game, c.Snapshot)
	if err != nil {
		w.fail(failf(ProtocolViolated, "the relay's snapshot cannot be played: %v", err))
		return
	}
	if len(w.states) == 0 || c.Match != w.match {
		w.finished, w.progress, w.lastBeat = false, progress{}, time.Time{}
		w.events.add(Started{Match: int(c.Match), Tick: c.Snapshot.Tick, Source: FromRelay})
	}
	w.match, w.states, w.tick, w.newest = c.Match, []S{head.State}, head.Tick, head
}

func (w *Spectator[S, I]) advanceOutcome(now time.Time) {
	if state := w.State(); state != nil && !w.finished {
		w.progress.track(now, w.tick, w.playedAny(), &w.events)
		if w.game.Over(state) {
			w.finished = true
			w.events.add(Finished{Tick: w.tick, Hash: w.game.Hash(state)})
		}
	}
	lost := !w.room.Entered().IsZero() && now.Sub(w.room.Heard()) >= OutageLimit
	switch {
	case len(w.states) > 1 || w.next != nil || !w.closed && !lost:
	case w.finished:
		w.events.add(PeerLeft{})
		w.Leave()
	case w.closed:
		w.fail(failf(PeerQuit, "the players left before the match ended"))
	default:
		w.fail(sharedFailure(Timeout))
	}
}

// playedAny tells an interruption from the first filling of the buffer.
func (w *Spectator[S, I]) playedAny() bool { return !w.lastBeat.IsZero() }

func (w *Spectator[S, I]) fail(failure *Failure) {
	if failure != nil && !w.leaving {
		w.failure, w.leaving = failure, true
		w.events.add(failure)
	}
}

// Events returns what has happened since it was last called.
func (w *Spectator[S, I]) Events() []Event { return w.events.take() }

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

// Fraction is like [Seat.Fraction].
func (w *Spectator[S, I]) Fraction() float64 { return fraction(w.lastBeat, w.turn.Now, w.nextBeat) }

// Leave stops watching. The spectator is Done after it next runs.
func (w *Spectator[S, I]) Leave() { w.leaving = true }

// Done reports whether the spectator has nothing more to do.
func (w *Spectator[S, I]) Done() bool { return w.done }

// Err returns the [*Failure] that ended the spectator, or nil.
func (w *Spectator[S, I]) Err() error {
	if w.failure == nil {
		return nil
	}
	return w.failure
}
