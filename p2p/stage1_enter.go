package p2p

import (
	"errors"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/playerlist"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/meeting"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/room"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/endpoint"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/reach"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Entering: a place in the relay's room, and a way to the other player's machine.

func (s *Seat[S, I]) awaitEntry() *Failure {
	return entryFailure(&s.route, &s.turn, s.room, protocol.Role(s.player))
}

// entryFailure says why the room cannot be entered, once that is clear.
func entryFailure(r *route.Route, turn *pace.Turn, place *room.Room, role protocol.Role) *Failure {
	switch place.Obstacle(turn) {
	case room.OtherVersion:
		return failf(VersionMismatch, "%v", meeting.OtherVersion(farEnd(r, role), "protocol", place.Version, protocol.Version))
	case room.Refused:
		return refusalFailure(place.Refusal, r.Keys.Code)
	case room.Unanswered:
		return silenceFailure(r, turn, place, role)
	}
	return nil
}

// farEnd names who is knocked at. A visitor cannot tell whether CODE@ADDRESS names a relay, or a host that runs its own.
func farEnd(r *route.Route, role protocol.Role) string {
	switch {
	case len(r.Relay) == 0:
		return "the host"
	case role == protocol.Host:
		return "the relay"
	}
	return "the relay or host"
}

// silenceFailure explains a knock that nobody answered.
func silenceFailure(r *route.Route, turn *pace.Turn, place *room.Room, role protocol.Role) *Failure {
	switch {
	case r.Piped:
		return failf(UnknownCode, "no game %s at the other end of the pipe; check the code, and that the host is running", r.Keys.Code)
	case len(r.Relay) > 0:
		return failf(RelayUnreachable, "no answer from %s at %s; check that it is running, and that UDP port %d is open",
			farEnd(r, role), r.Relay[0].Addr(), r.Relay[0].Port())
	case !r.Internet && r.Keys.Code.WatchOnly():
		return failf(UnknownCode, "no game %[1]s on this network; if it is elsewhere, ask for the full watch invite, since no code alone "+
			"can watch from another network; if it is here, watch %[1]s@ADDRESS", r.Keys.Code)
	case !r.Internet:
		return failf(UnknownCode, "no game %[1]s on this network; if your friend is elsewhere, ask for their full invite or internet code; "+
			"if they are here, ask for their invite by address, which is like %[1]s@ADDRESS", r.Keys.Code)
	case r.Extra.Given():
		return nil // the call says why it fails
	case r.Keys.Code.WatchOnly() || turn.Waited(place.Opened(), reach.ReplyPatience):
		return failf(NoPath, "could not reach the host; if they are still hosting, %s", noPathAdvice)
	}
	return nil
}

// hearAdmitted starts afresh with the relay, which may have restarted or may see this seat at a new address.
func (s *Seat[S, I]) hearAdmitted([]byte) *Failure {
	firstTime := s.move(admitted)
	s.reach.Refresh()
	s.dealer.AskAgain()
	s.presentRoster()
	s.told.playerList, s.recovery.asked = playerlist.List{}, time.Time{}
	if s.in(ticking...) {
		s.match.repair.Readmitted()
	}
	if firstTime && s.route.Resume {
		return s.recall()
	}
	return nil
}

// keepPlace tells of a relay that will not have the seat back, and keeps the
// link told of the ways to a direct path.
func (s *Seat[S, I]) keepPlace() {
	s.tellRefusal(s.room.Refusal)
	if !s.room.Grant().Embedded {
		s.meeting.Offer(s.reach.Addrs())
	} else if s.player == rollback.Guest {
		s.meeting.Suggest(s.room.Addr())
	}
}

// hearRefusal takes a refusal that came after the seat had its place.
func (s *Seat[S, I]) hearRefusal(refused protocol.Refused) *Failure {
	switch refused.Why {
	case protocol.TooManyBytes:
		s.overranRelay = true
	case protocol.RoomTooOld:
		if s.stays() || s.meeting.PeerOptions().Stays {
			return nil // the host's next handshake opens the room again
		}
		s.room.Leave(s.turn.Now)
		if s.in(beforeMatch...) {
			return failf(RoomExpired, "%s; host again", refusalText(refused.Why))
		}
	}
	s.tellRefusal(refused.Why)
	return nil
}

func (s *Seat[S, I]) tellRefusal(why protocol.Refusal) {
	if why == protocol.UnknownRoom {
		return // the host's next handshake opens the room again
	}
	if why != 0 && why != s.told.refusal {
		s.told.refusal = why
		s.tell(Notice{RelayRefused, refusalText(why)})
	}
}

func (s *Seat[S, I]) tellRelayLost(notice Notice) {
	if !s.told.relayLost {
		s.told.relayLost = true
		s.tell(notice)
	}
}

func (s *Seat[S, I]) tellRelayBack() {
	if s.told.relayLost {
		s.told.relayLost = false
		s.tell(Notice{RelayBack, "the relay is back"})
	}
}

// hearTurnedAway tells a host of someone whose protocol kept them from even entering the room.
func (s *Seat[S, I]) hearTurnedAway(visitor protocol.TurnedAway) {
	if visitor.Version != s.told.turnedAway {
		s.told.turnedAway = visitor.Version
		s.tellTurnedAway(VersionMismatch, meeting.OtherVersion("the other player", "protocol", visitor.Version, protocol.Version))
	}
}

// reachPeer keeps track of where this seat can be reached, finds the other
// player if they are out of touch, and tells this one how that is going.
func (s *Seat[S, I]) reachPeer() *Failure {
	ready := s.reach.Advance(&s.turn, s.situation())
	s.room.Post(s.turn.Now, ready.Send)
	if ready.Hosts != nil {
		s.room.SetHosts(ready.Hosts.Open, ready.Hosts.Primed)
	}
	if ready.Stage != "" {
		s.tell(Rendezvous{Stage: Stage(ready.Stage)})
	}
	if to := ready.Invitation; to != nil {
		s.tell(s.hosting(to))
	}
	if ready.Reply != "" {
		s.tell(Reply{Code: ready.Reply})
	}
	for _, trouble := range ready.Troubles {
		if failure := guestFailures[trouble]; s.player == rollback.Guest && failure.Reason != "" {
			return &failure
		}
		s.tell(reachNotices[trouble])
	}
	return nil
}

func (s *Seat[S, I]) hosting(to *reach.Invitation) Hosting {
	if s.route.Piped {
		return Hosting{Code: to.Code, Invite: to.Join, Reach: ReachPipe}
	}
	return Hosting{
		Code: to.Code, Invite: to.Join, Watch: to.Watch, Reach: Reach(to.Extent), InternetCode: to.InternetCode,
		ByAddress: to.JoinByAddress, WatchByAddress: to.WatchByAddress,
	}
}

func (s *Seat[S, I]) situation() reach.Situation {
	at := reach.Situation{Relay: s.room.Addr(), Entered: !s.in(entering), Playing: s.in(inMatch...), Resuming: s.hadPlayed()}
	at.Met = s.in(met...)
	peerHeard := s.meeting.Connected() && !s.turn.Waited(s.meeting.Heard(), protocol.RelayPatience)
	hostsRelayHeard := s.room.Grant().Embedded && !s.room.OwnRelay() && !s.room.Silent()
	at.InTouch = peerHeard || hostsRelayHeard
	if peerHeard && s.meeting.PeerOptions().ProbesPorts {
		at.Peer = reach.Peer{Addrs: s.meeting.PeerAddrs(), Handshakes: s.meeting.Handshakes(), Direct: s.meeting.HasDirect()}
	}
	return at
}

// hearNews follows the router's mapping, and a relay whose name has come to mean other addresses.
func (s *Seat[S, I]) hearNews(news endpoint.News) {
	if news.Mapping != nil {
		s.reach.SetMapping(*news.Mapping)
	}
	if news.Relay != nil {
		s.route.Relay = news.Relay
		s.room.SetRelay(news.Relay)
		s.reach.SetSTUN(s.route.STUNServers())
	}
	if news.LANDenied {
		s.tell(Notice{LANDenied, "this system keeps the game off the local network; allow it in System Settings, under Privacy & Security, Local Network"})
	}
}

// AcceptReply gives a host the text of its guest's [Reply].
func (s *Seat[S, I]) AcceptReply(text string) error {
	if !s.room.OwnRelay() {
		return errors.New("only a host with no relay takes a reply code")
	}
	return s.reach.AcceptReply(text)
}

// shareRendezvousKey lets a guest who came by a long invite find the host again, if either's address changes.
func (s *Seat[S, I]) shareRendezvousKey() {
	if s.route.Extra.Given() && s.meeting.PeerOptions().WantsRendezvousKey {
		s.meeting.SendReliably(&protocol.RendezvousKey{Key: s.route.RendezvousKey})
	}
}

func (s *Seat[S, I]) hearRendezvousKey(shared protocol.RendezvousKey) { s.reach.SetKey(shared.Key) }
