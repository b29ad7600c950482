package p2p

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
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
	route route.Route
	room  *room.Room

	match    protocol.Match
	buffer   playhead.Buffer[S, I]
	finished bool
	progress progress

	follow   pace.Every
	early    input.Early[rollback.Tick, protocol.Feed]
	badFeeds int
	// A checkpoint is being fetched, or has come and waits for the buffer to drain.
	fetching   bool
	checkpoint *protocol.Checkpoint

	introduction *Introduction
	introduced   bool // since the relay last gave the place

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
			traits.MaxState(game), protocol.MaxState)
	}
	r.SeatKey, r.Rand = nil, cmp.Or(r.Rand, rand.Reader)
	if w.room, err = r.OpenRoom(protocol.Watcher, referee.For(game)); err != nil {
		return err
	}
	w.lifecycle, w.game, w.route, w.fetching = newLifecycle(watching, r.Logger), game, r, true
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
		if !w.buffer.Full() && w.turn.Every(&w.follow, followEvery) {
			w.room.Send(now, &protocol.Follow{Match: w.match, Next: w.buffer.Newest()})
		}
		w.postIntroduction()
		w.play()
		w.advanceOutcome()
	}
	if w.in(leaving) || w.closed {
		w.room.Leave(now)
	}
	w.dropOut() // a spectator who is leaving has nobody to say goodbye to, or to wait for
	w.room.Exchange(&w.turn)
	return w.room.Outgoing(), w.turn.Wake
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
		w.checkpoint, w.fetching = &checkpoint, false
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
	if feed.From > w.buffer.Newest() && len(feed.Inputs) > 0 {
		w.early.Hold(feed.From, feed)
	}
	for ok := true; ok; feed, ok = w.early.Take(w.buffer.Newest()) {
		w.takeFeed(feed)
	}
}

func (w *Spectator[S, I]) takeFeed(feed protocol.Feed) {
	if ofAnotherMatch := w.checkpoint != nil || feed.Match != w.match; ofAnotherMatch {
		return
	}
	if caughtUp := len(feed.Inputs) == 0 && !feed.Lost; caughtUp {
		w.closed = w.closed || feed.Closed
		return
	}
	known := int(w.buffer.Newest() - feed.From)
	if leavesGap := w.State() == nil || known < 0; leavesGap || w.fetching || w.buffer.Full() {
		return
	}
	switch {
	case feed.Lost:
		w.fetch()
	case known < len(feed.Inputs) && !w.buffer.Extend(feed.Inputs[known:], feed.Running):
		w.refuseFeed()
	}
}

// refuseFeed is for one whose inputs do not lead to the referee's running hash.
func (w *Spectator[S, I]) refuseFeed() {
	switch w.badFeeds++; {
	case w.room.Grant().Embedded: // its snapshot would be the host's word alone
		w.endOn(failf(BuildsDiffer, "this game and the host's get different results from the same moves, so the match cannot be shown; you need the same build"))
	case w.badFeeds >= maxBadFeeds:
		w.endOn(failf(DesyncPersists, "this machine keeps simulating the match differently from the relay"))
	default:
		w.fetch()
	}
}

func (w *Spectator[S, I]) play() {
	if w.checkpoint != nil && w.buffer.Lag() == 0 {
		w.load()
	}
	w.buffer.Play(&w.turn, w.closed || w.fetching || w.checkpoint != nil)
}

// load jumps to the checkpoint that was fetched.
func (w *Spectator[S, I]) load() {
	c := w.checkpoint
	w.checkpoint = nil
	head, err := playhead.New(w.game, c.Snapshot)
	if err != nil {
		w.endOn(failf(ProtocolViolated, "the match's snapshot cannot be played: %v", err))
		return
	}
	if w.State() == nil || c.Match != w.match {
		w.match, w.buffer, w.finished, w.progress, w.badFeeds = c.Match, playhead.Buffer[S, I]{}, false, progress{}, 0
		w.tell(Started{Match: int(c.Match), Tick: c.Snapshot.Tick, Source: FromRelay})
	}
	w.early = input.Early[rollback.Tick, protocol.Feed]{}
	w.buffer.Jump(head)
}

func (w *Spectator[S, I]) advanceOutcome() {
	if state := w.State(); state != nil && !w.finished {
		w.progress.track(&w.lifecycle, w.Tick(), w.buffer.Started())
		if w.game.Over(state) {
			w.finished = true
			w.tell(Finished{Tick: w.Tick(), Hash: w.game.Hash(state)})
		}
	}
	// A spectator who was paused must listen again before it finds the relay silent.
	unheard := w.turn.Waited(w.room.Heard(), OutageLimit) && w.room.Silent()
	lost := !w.room.Entered().IsZero() && unheard
	moreToShow := w.buffer.Lag() > 0 || w.checkpoint != nil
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

// State returns the state to show, which is confirmed, or nil before the
// first. It must not be changed, and is valid until the spectator next runs.
func (w *Spectator[S, I]) State() *S { return w.StateAt(w.Tick()) }

// Tick returns the tick of State. It moves one step at a time, except at a snapshot.
func (w *Spectator[S, I]) Tick() rollback.Tick { return w.buffer.Tick() }

// Confirmed is Tick, since a spectator predicts nothing.
func (w *Spectator[S, I]) Confirmed() rollback.Tick { return w.Tick() }

// StateAt is like State for the ticks of the last second, and nil for any other.
func (w *Spectator[S, I]) StateAt(tick rollback.Tick) *S { return w.buffer.StateAt(tick) }

// Effects is like [Seat.Effects], for the ticks that have been shown. Each is Certain at once.
func (w *Spectator[S, I]) Effects() []rollback.Effect[any] { return w.buffer.Effects() }

// Fraction is like [Seat.Fraction].
func (w *Spectator[S, I]) Fraction() float64 { return w.buffer.Fraction(w.turn.Now) }

// Leave stops watching. The spectator is Done after it next runs.
func (w *Spectator[S, I]) Leave() { w.move(quit) }
