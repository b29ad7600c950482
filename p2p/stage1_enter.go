package p2p

import (
	"errors"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/diagnosis"
	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/playerlist"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/meeting"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/room"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/reach"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Entering: a place in the relay's room, and a way to the other player's machine.

// awaitEntry gives up on a room that cannot be entered, but not while a way there may yet open.
func (s *Seat[S, I]) awaitEntry() *Failure {
	role := protocol.Role(s.player)
	if failure := refusedEntry(&s.route, &s.turn, s.room, role); failure != nil {
		return failure
	}
	evidence, stuck := unansweredEntry(&s.route, &s.turn, s.room, role)
	if !stuck {
		return nil
	}
	if evidence.Step == diagnosis.Invited {
		if !s.turn.Waited(s.room.Opened(), reach.ReplyPatience) {
			return nil
		}
		evidence = s.reach.Invited()
	}
	finding := diagnosis.Of(evidence)
	// A host who stays waits to be online. Its relay may be silent for a while after that.
	s.wasOffline = s.wasOffline || evidence.NoInternet()
	if waits := s.stays() && s.wasOffline; !waits && !mayYetConnect(evidence) {
		return failureOf(finding)
	}
	if finding != s.told.entry {
		s.told.entry = finding
		s.tell(noticeOf(finding))
	}
	return nil
}

// mayYetConnect leaves it to the system to give up on a connection.
func mayYetConnect(e diagnosis.Evidence) bool {
	return e.Step == diagnosis.Knocking && e.Relay.Web.Dialling
}

// refusedEntry says why the far end will not let a seat or spectator in, once that is clear.
func refusedEntry(r *route.Route, turn *pace.Turn, place *room.Room, role protocol.Role) *Failure {
	switch place.Obstacle(turn) {
	case room.OtherVersion:
		return failf(VersionMismatch, "%v", meeting.OtherVersion(farEnd(r, role), "protocol", place.Version, protocol.Version))
	case room.Refused:
		return refusalFailure(place.Refusal, r.Keys.Code)
	}
	return nil
}

// farEnd names who is knocked at. A visitor cannot tell whether CODE@ADDRESS names a relay, or a host that runs its own.
func farEnd(r *route.Route, role protocol.Role) string {
	switch {
	case !r.HasRelay():
		return "the host"
	case role == protocol.Host:
		return "the relay"
	}
	return "the relay or host"
}

// unansweredEntry reports whether knocking has had its time, and what there is to go on if so.
func unansweredEntry(r *route.Route, turn *pace.Turn, place *room.Room, role protocol.Role) (e diagnosis.Evidence, stuck bool) {
	step := r.EntryStep()
	nowhereToKnock := step == diagnosis.NamingRelay && place.Entered().IsZero()
	if step == 0 || (!nowhereToKnock && place.Obstacle(turn) != room.Unanswered) {
		return e, false
	}
	return r.Evidence(step, role), true
}

// takeNews keeps a route and its room up to date.
func takeNews(r *route.Route, now time.Time, place *room.Room, news route.News) {
	before := r.RelayState
	r.Take(news)
	if news.Link != nil && !place.OwnRelay() {
		place.SetLAN(r.Broadcasts, r.Neighbours)
	}
	if news.Relay != nil {
		place.SetRelay(r.Relay)
	}
	web := r.RelayState.Web
	if connected := before.Web.Dialling && !web.Dialling && !web.Failed; connected || news.Relay != nil || news.Link != nil {
		place.NoteNewWay(now)
	}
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
		s.meeting.Offer(protocol.Offer{Addrs: s.reach.Addrs(), ICE: s.reach.Description()})
		theirs := s.meeting.PeerOffer()
		s.route.WebRTC.Meet(theirs.ICE, theirs.Addrs)
	} else if s.player == rollback.Guest && !s.room.ByWebSocket() {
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
	for _, finding := range ready.Notices {
		s.tell(noticeOf(finding))
	}
	return failureOf(ready.Failure)
}

func (s *Seat[S, I]) hosting(to *reach.Invitation) Hosting {
	if s.route.Piped {
		return Hosting{Code: to.Code, Invite: to.Join, Reach: ReachPipe}
	}
	links := s.route.Links(s.room.Grant(), to.Extent)
	return Hosting{
		Code: to.Code, Invite: to.Join, Watch: to.Watch, Reach: Reach(to.Extent), InternetCode: to.InternetCode,
		ByAddress: to.JoinByAddress, WatchByAddress: to.WatchByAddress, Problem: noticeOf(to.Problem),
		Link: links.Play, WatchLink: links.Watch, LinkReach: Reach(links.Extent),
	}
}

func (s *Seat[S, I]) situation() reach.Situation {
	at := reach.Situation{Relay: s.room.Addr(), Entered: !s.in(entering), Playing: s.in(inMatch...), Resuming: s.hadPlayed()}
	at.Met, at.ByWebSocket = s.in(met...), s.room.ByWebSocket()
	if at.ByWebSocket && len(s.route.Relay) > 0 {
		at.Relay = s.route.Relay[0]
	}
	peerHeard := s.meeting.Connected() && !s.turn.Waited(s.meeting.Heard(), protocol.RelayPatience)
	hostsRelayHeard := s.room.Grant().Embedded && !s.room.OwnRelay() && !s.room.Silent()
	at.InTouch = peerHeard || hostsRelayHeard
	if peerHeard && s.meeting.PeerOptions().ProbesPorts {
		at.Peer = reach.Peer{Addrs: s.meeting.PeerOffer().Addrs, Handshakes: s.meeting.Handshakes(), Direct: s.meeting.HasDirect()}
	}
	return at
}

// silence names those whose names should be looked up again.
func (s *Seat[S, I]) silence() route.Silence {
	return route.Silence{Relay: s.in(staying...) && s.room.Silent(), STUN: s.in(staying...) && s.reach.LacksSTUN()}
}

// hearNews follows the network as it changes under the seat.
func (s *Seat[S, I]) hearNews(news route.News) {
	takeNews(&s.route, s.turn.Now, s.room, news)
	if news.Link != nil {
		s.reach.SetLink(s.route.Local, s.route.Uplink)
	}
	if news.Own != nil {
		s.reach.SetOwn(*news.Own)
	}
	if news.Mapping != nil {
		s.reach.SetMapping(*news.Mapping)
	}
	if news.Relay != nil || news.STUN != nil {
		s.reach.SetSTUN(s.route.STUNServers(), news.STUN != nil && news.STUN.NoNameServer)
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
