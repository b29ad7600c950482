package p2p

import (
	"errors"
	"net/netip"
	"slices"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/reach"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

func (r *Route) newReach(player rollback.Player) *reach.Reach {
	found := reach.New(reach.Config{
		Keys: r.Keys, Player: player, Local: r.Local, STUN: r.stunServers(), HasRelay: len(r.Relay) > 0, RelayName: r.RelayName,
		Internet: r.Internet, HostStrict: r.HostStrict, AwaitMapping: r.AwaitMapping,
		Channels: r.Channels, Extra: r.Extra, Spares: r.Spares, Rand: r.Rand,
	})
	if r.Extra.Given() {
		found.SetKey(r.RendezvousKey)
	}
	return found
}

func (r *Route) stunServers() []netip.AddrPort {
	if r.RelayOnly {
		return nil
	}
	return slices.Concat(r.Relay, r.STUN)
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
		s.tell(Hosting{
			Code: to.Code, Invite: to.Join, Watch: to.Watch, Reach: Reach(to.Extent), InternetCode: to.InternetCode,
			ByAddress: to.JoinByAddress, WatchByAddress: to.WatchByAddress,
		})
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

func (s *Seat[S, I]) stopReaching() {
	s.room.Post(s.turn.Now, s.reach.Stop())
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

// shareRendezvousKey lets a guest who came by a long invite find the host again, if either's address changes.
func (s *Seat[S, I]) shareRendezvousKey() {
	if s.route.Extra.Given() && s.meeting.PeerOptions().WantsRendezvousKey {
		s.meeting.SendReliably(&protocol.RendezvousKey{Key: s.route.RendezvousKey})
	}
}

func (s *Seat[S, I]) hearRendezvousKey(shared protocol.RendezvousKey) { s.reach.SetKey(shared.Key) }

// setRelay follows a relay whose name has come to mean other addresses.
func (s *Seat[S, I]) setRelay(addrs []netip.AddrPort) {
	s.route.Relay = addrs
	s.room.SetRelay(addrs)
	s.reach.SetSTUN(s.route.stunServers())
}

// AcceptReply gives a host the text of its guest's [Reply].
func (s *Seat[S, I]) AcceptReply(text string) error {
	if !s.room.OwnRelay() {
		return errors.New("only a host with no relay takes a reply code")
	}
	return s.reach.AcceptReply(text)
}

// SetMapping tells the seat the public address that the router has mapped to
// its socket, or with the zero address that there is none.
func (s *Seat[S, I]) SetMapping(public netip.AddrPort) { s.reach.SetMapping(public) }
