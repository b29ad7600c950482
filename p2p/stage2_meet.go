package p2p

import (
	"errors"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/playerlist"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/meeting"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/rejoin"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/link"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Meeting: the greetings, the guest's seat, the lobby, and the two programs' messages.

// meetPatience is how long a player who has entered a room waits to be greeted
// by the other, who should be there already.
const meetPatience = 15 * time.Second

func (s *Seat[S, I]) newMeeting() *meeting.Meeting {
	return meeting.New(link.Config{
		Keys: s.route.Keys, Player: s.player, SeatKey: s.route.SeatKey, Rand: s.route.Rand, Lie: s.route.Lie,
		Dial: s.player == rollback.Guest || s.route.Resume, RelayOnly: s.route.RelayOnly, Greeting: s.greeting(),
	})
}

// greeting says what this seat plays, and what its game, its config and its route have chosen.
func (s *Seat[S, I]) greeting() protocol.Greeting {
	ours := protocol.Greeting{Name: s.cfg.Name, Rate: traits.RateOf(s.cfg.Game), Options: protocol.Options{
		Negotiates:         s.dealer.Negotiates(),
		Lobby:              s.cfg.Lobby,
		Stays:              s.stays(),
		ProbesPorts:        s.route.Spares > 0,
		WantsRendezvousKey: len(s.route.Services) > 0 && !s.route.Extra.Given(),
	}}
	ours.Game, ours.Rules = s.cfg.Game.ID()
	return ours
}

// forgetChannel drops what was under way with the other player's last process.
func (s *Seat[S, I]) forgetChannel() {
	s.votes.ForgetPeer()
	s.dealer.ForgetGuest()
	s.messages.Reconnect(s.meeting.Peer().Key)
	s.transfer, s.handover, s.recovery, s.guestWish = rejoin.Transfer{}, nil, recovery{}, nil
	if s.match == nil {
		s.told.path = PathChanged{}
	}
}

// hearGreeting is the end of each handshake. It is from a newcomer, or from a player who has lost everything.
func (s *Seat[S, I]) hearGreeting(message []byte) *Failure {
	s.meeting.Greet(s.match != nil)
	s.forgetChannel()
	if s.move(lostPeer); !s.in(waiting) && !s.in(inMatch...) {
		return nil // they will be told goodbye
	}
	if clash := s.meeting.HearGreeting(s.turn.Now, message); clash != nil {
		return s.turnAway(clash)
	}
	theirs := s.meeting.Peer().Greeting
	s.exchangeWishes()
	s.shareRendezvousKey()
	fresh := s.in(waiting) && !theirs.Playing && !s.hadPlayed()
	s.tell(Met{PeerName: theirs.Name, Lobby: fresh && s.gathers()})
	switch {
	case s.in(inMatch...):
		return s.handOver()
	case theirs.Playing:
		s.transfer.Expect(traits.MaxState(s.cfg.Game))
		s.move(metSurvivor)
	case s.hadPlayed():
		s.move(bothLostMatch)
	case s.gathers():
		s.gather()
	default:
		s.move(metNewcomer)
	}
	return nil
}

// turnAway ends a seat that has come to play this very peer. Any other is only told.
func (s *Seat[S, I]) turnAway(clash error) *Failure {
	failure := failf(VersionMismatch, "%v", clash)
	if errors.Is(clash, meeting.ErrSenseless) {
		failure.Reason = ProtocolViolated
	}
	if s.in(waiting) && s.expectsPeer() {
		return failure
	}
	s.tellTurnedAway(failure.Reason, clash)
	return nil
}

func (s *Seat[S, I]) tellTurnedAway(reason Reason, clash error) {
	s.tell(Notice{reason, "someone could not join: " + clash.Error()})
}

// expectsPeer reports whether the other player should be in the room already.
// A seat that does not is a host, who waits for whoever comes.
func (s *Seat[S, I]) expectsPeer() bool {
	return s.player == rollback.Guest || s.hadPlayed() || s.memo.Seated()
}

// awaitPeer gives up on a player who should be there. A host drops a newcomer
// who has stalled, and goes on waiting.
func (s *Seat[S, I]) awaitPeer() *Failure {
	if s.expectsPeer() {
		return s.missingPeer()
	}
	stalled := s.meeting.Broken() || s.turn.Waited(s.meeting.Heard(), s.peerPatience())
	if s.meeting.Connected() && stalled {
		s.meeting.Disconnect()
		s.dismissPeer(failf(NoAnswer, "the other player stopped answering"))
	}
	if !s.room.Silent() {
		s.tellRelayBack()
	} else if s.room.Refusal == 0 {
		s.tellRelayLost(Notice{RelayUnreachable, "the relay has stopped answering; the code will work again when it is back"})
	}
	return nil
}

// missingPeer waits afresh in each phase, so that time spent in a lobby or on a handover does not count.
func (s *Seat[S, I]) missingPeer() *Failure {
	if !s.phaseLasted(s.peerPatience()) {
		return nil
	}
	if s.hadPlayed() {
		return failf(NoAnswer, "the match is over: the other player does not answer; start a new game")
	}
	return failf(NoAnswer, "game %s is open, but the other player does not answer; try again, or start a new game", s.route.Keys.Code)
}

// peerPatience is how long to wait for a player who should be in the room. One
// whose seat the relay still holds may have crashed too, and one who must find
// the host by its internet code takes a while. One who has greeted may be in an
// engine that is loading a level. A relay that has lately been away may have
// kept them out, and forgotten their seat. All get a match's own limit.
func (s *Seat[S, I]) peerPatience() time.Duration {
	wasInLobby := s.memo.Seated() && !s.memo.Played()
	seatHeld := s.room.Grant().Seating == protocol.SeatHeld || wasInLobby
	relayWasAway := !s.turn.Waited(s.room.Faltered(), OutageLimit)
	if seatHeld || relayWasAway || s.room.OwnRelay() || s.meeting.Greeted() {
		return OutageLimit
	}
	return meetPatience
}

// dismissPeer has a host forget someone for whom it had not kept the seat.
func (s *Seat[S, I]) dismissPeer(why *Failure) {
	if s.meeting.Greeted() {
		s.tellVacated(why)
	}
	s.meeting.Dismiss()
	s.forgetChannel()
	s.move(lostPeer)
}

// keepLink starts as soon as there is a channel to a relay, so that the link's first word goes with the request for a place.
func (s *Seat[S, I]) keepLink() {
	if s.in(entering) && !s.room.Connected() {
		return
	}
	s.meeting.Share(s.turn.Now, s.room.PeerChannel())
	s.meeting.Advance(&s.turn)
	s.post()
}

func (s *Seat[S, I]) checkLink() *Failure {
	if s.meeting.Broken() {
		return failf(ProtocolViolated, "the other player's game overran the control channel")
	}
	return nil
}

// seatGuest has a host keep the seat for the peer.
func (s *Seat[S, I]) seatGuest() {
	if s.meeting.SeatGuest() {
		s.memo.Guest = s.meeting.PeerKey()
		s.presentRoster()
	}
}

// presentRoster has a host tell the relay who has the guest's seat.
func (s *Seat[S, I]) presentRoster() {
	if s.player != rollback.Host {
		return
	}
	s.room.SetRoster(s.meeting.Roster())
	if knowsSeat := s.memo.Seated() || s.hadEarlierGuest(); knowsSeat {
		s.room.SendReliably(&protocol.Reseat{Guest: s.memo.Guest})
	}
}

// adoptRoster reports whether roster names these two players.
func (s *Seat[S, I]) adoptRoster(roster protocol.Roster) bool {
	adopted := s.meeting.AdoptRoster(roster)
	if adopted {
		s.room.SetRoster(roster)
	}
	return adopted
}

// postPlayerList keeps the relay's player list for spectators up to date. A host with nothing to say posts none.
func (s *Seat[S, I]) postPlayerList() {
	if s.player != rollback.Host {
		return
	}
	if guestIsReturning := s.in(inMatch...) && !s.meeting.Greeted(); guestIsReturning {
		return
	}
	present := playerlist.List{Names: [2]string{s.cfg.Name, s.meeting.Peer().Greeting.Name}}
	present.SeatOpen = s.stays() && s.in(waiting) && !s.expectsPeer()
	if present != s.told.playerList && s.room.Idle() {
		s.told.playerList = present
		s.room.SendReliably(playerlist.Seal(present, s.route.WatchKeys, s.route.Rand))
	}
}

func (s *Seat[S, I]) hearAudience(sealed protocol.Audience) {
	var audience Audience
	for _, introduction := range sealed.Spectators {
		if list, ok := playerlist.Open(introduction, s.route.WatchKeys); ok {
			audience.Spectators = append(audience.Spectators, Introduction{Name: list.Names[0], Waiting: list.SeatOpen})
		}
	}
	s.tell(audience)
}

// gathers reports whether the first match is to wait for [Seat.Start].
func (s *Seat[S, I]) gathers() bool { return s.cfg.Lobby && s.meeting.PeerOptions().Lobby }

// gather keeps the seat for the guest from now on, if it can be opened again should they go.
func (s *Seat[S, I]) gather() {
	s.move(metInLobby)
	if s.stays() {
		s.seatGuest()
	}
}

// keepLobby measures the connection, and gives up on a player who has been silent for too long.
func (s *Seat[S, I]) keepLobby() *Failure {
	s.meeting.Ping(&s.turn)
	if !s.turn.Waited(s.meeting.Heard(), OutageLimit) {
		return nil
	}
	if s.expectsPeer() {
		return sharedFailure(Timeout)
	}
	s.meeting.Disconnect()
	s.dismissPeer(sharedFailure(Timeout))
	return nil
}
