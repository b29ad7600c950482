package p2p

import (
	"time"

	"github.com/backtrack-game/backtrack/internal/plain"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// meetPatience is how long a player who has entered a room waits for the other,
// who should be there already, to set up a match. The host keeps a silent
// newcomer's channel for as long.
const meetPatience = 15 * time.Second

// peer is what is known of the other player since the last handshake.
type peer[I rollback.Input] struct {
	key      secure.PublicKey
	greeting *protocol.Greeting // nil until one has come and passed
	greeted  time.Time
	leftAt   time.Time // when a Bye came
	leftWhy  Reason    // empty if they just left

	// These two bring this seat into a match that the peer is already in.
	handover   *protocol.Handover[I]
	checkpoint *protocol.Checkpoint
}

// advanceMeeting does all that leads up to a match, and keeps the way to the peer open during one.
func (s *Seat[S, I]) advanceMeeting(now time.Time) {
	failure := s.findAddresses()
	if failure == nil {
		failure = s.route.entryFailure(&s.turn, s.room)
	}
	if failure != nil {
		s.end(failure)
		return
	}
	if s.room.Entered().IsZero() {
		return
	}
	s.noteRefusal(s.room.Refusal)
	if !s.room.Grant().Embedded {
		s.link.Offer(s.reach.Addrs())
	} else if s.player == rollback.Guest {
		s.link.Suggest(s.room.Addr())
	}
	if s.match == nil {
		s.advanceWaiting(now)
	} else {
		s.fail(s.countVotes())
	}
	if s.match == nil && s.ending == nil {
		s.fail(s.dealAhead())
		if g := s.peer.greeting; g != nil && !g.Playing {
			s.fail(s.sendSetup())
		}
	}
}

// expectsPeer reports whether the other player should be in the room already.
func (s *Seat[S, I]) expectsPeer() bool { return s.player == rollback.Guest || s.route.Resume }

func (s *Seat[S, I]) advanceWaiting(now time.Time) {
	switch expectsPeer := s.expectsPeer(); {
	case s.peer.handover != nil:
		s.advanceRejoin(now)
	case expectsPeer && now.Sub(s.room.Entered()) > meetPatience:
		s.end(failf(NoAnswer, "game %s is open, but the other player does not answer; try again, or start a new game", s.route.Keys.Code))
	case !expectsPeer && s.link.Connected() && (now.Sub(s.link.Heard()) > meetPatience || s.link.Broken()):
		s.link.Disconnect()
		s.peer = peer[I]{}
	case !expectsPeer && s.room.Refusal == 0:
		if !s.room.Silent() {
			s.noteRelayBack()
			return
		}
		s.noteRelayLost(Notice{RelayUnreachable, "the relay has stopped answering; the code will work again when it is back"})
	}
}

// noteRelayLost tells the player once that the relay is lost, and noteRelayBack once that it is back.
func (s *Seat[S, I]) noteRelayLost(notice Notice) {
	if !s.relayLost {
		s.relayLost = true
		s.events.add(notice)
	}
}

func (s *Seat[S, I]) noteRelayBack() {
	if s.relayLost {
		s.relayLost = false
		s.events.add(Notice{RelayBack, "the relay is back"})
	}
}

// admitted starts afresh with the relay, which may have restarted or may see this seat at a new address.
func (s *Seat[S, I]) admitted() {
	s.reach.Refresh()
	s.dealer.AskAgain()
	if s.match != nil {
		s.match.repair.Readmitted()
	}
	if s.player == rollback.Host && s.roster.Full() {
		s.room.SendReliably(&s.roster)
	}
}

// hearRefusal takes a refusal that came after the seat had its place.
func (s *Seat[S, I]) hearRefusal(now time.Time, message []byte) {
	var refused protocol.Refused
	if !wire.Unmarshal(message, &refused) || s.ending != nil || refused.Why == protocol.UnknownRoom {
		return
	}
	if refused.Why == protocol.RoomTooOld {
		s.room.Leave(now)
		if s.match == nil {
			s.end(failf(RoomExpired, "%s; host again", refusalText(refused.Why)))
			return
		}
	}
	s.noteRefusal(refused.Why)
}

// noteRefusal tells the player of each kind of refusal once in a row.
func (s *Seat[S, I]) noteRefusal(why protocol.Refusal) {
	if why != 0 && why != s.refusalTold {
		s.refusalTold = why
		s.events.add(Notice{RelayRefused, refusalText(why)})
	}
}

// connected greets a peer who has just made a handshake: a newcomer, or one who has lost everything.
func (s *Seat[S, I]) connected(_ time.Time, key secure.PublicKey) {
	s.peer = peer[I]{key: key}
	s.votes.ForgetPeer()
	greeting := protocol.Greeting{Protocol: protocol.Version, Name: s.cfg.Name, Playing: s.match != nil}
	greeting.Game, greeting.Rules = s.game.ID()
	s.link.SendReliably(&greeting)
	if s.ending != nil {
		s.sendBye()
	}
}

func (s *Seat[S, I]) hearGreeting(now time.Time, message []byte) {
	var g protocol.Greeting
	if s.peer.greeting != nil {
		return
	}
	whole := wire.Unmarshal(message, &g)
	if failure := s.compatible(&g, whole); failure != nil {
		if s.match == nil && s.expectsPeer() {
			s.end(failure)
		} else {
			s.events.add(Notice{failure.Reason, "someone could not join: " + failure.Message})
		}
		return
	}
	s.peer.greeting, s.peer.greeted = &g, now
	switch {
	case s.match != nil:
		s.handOver()
	case g.Playing:
		s.room.SendReliably(protocol.Signal(protocol.KindFetch))
	case s.player == rollback.Host:
		// A host came to resume a match that the guest has lost too.
		s.dealer.Prepare(1)
	}
}

// compatible says why the peer cannot be played with, if there is a reason.
func (s *Seat[S, I]) compatible(g *protocol.Greeting, whole bool) *Failure {
	const who = "the other player"
	switch name, rules := s.game.ID(); {
	case g.Protocol != protocol.Version:
		return versionMismatch(who, "protocol", g.Protocol, protocol.Version)
	case !whole:
		return failf(ProtocolViolated, "%s sent a greeting that makes no sense", who)
	case g.Game != plain.Fit(name, protocol.MaxName):
		return failf(VersionMismatch, "%s is playing %q and you are playing %q", who, g.Game, name)
	case g.Rules != rules:
		return versionMismatch(who, "rules", g.Rules, rules)
	}
	return nil
}

// adoptRoster pins the peer, if roster is signed and names the two of them.
func (s *Seat[S, I]) adoptRoster(roster protocol.Roster) bool {
	keys := roster.Keys()
	if keys[s.player] != secure.Public(s.route.SeatKey) || keys[s.player.Other()] != s.peer.key || !roster.Verify(s.route.Keys.Room) {
		return false
	}
	s.roster = roster
	s.room.SetRoster(roster)
	s.link.Pin(s.peer.key)
	return true
}
