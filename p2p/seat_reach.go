package p2p

import (
	"errors"
	"net/netip"
	"slices"

	"github.com/backtrack-game/backtrack/p2p/internal/seat/reach"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// reachNotices word the troubles that do not end a seat.
var reachNotices = map[reach.Trouble]Notice{
	reach.NoPublicAddress: {NoPublicAddress, "neither a STUN server nor the router told this machine its public address, so the invite may work only on this network"},
	reach.OneStrict:       {NoPath, "one of the two routers is strict, so the reply code may not be enough; if it is not, " + noPathAdvice},
	reach.ReplyInVain:     {NoPath, "the two routers cannot meet, even with the reply code; " + noPathAdvice},
}

func (r *Route) newReach(player rollback.Player) *reach.Reach {
	cfg := reach.Config{
		Keys: r.Keys, Host: player == rollback.Host, Local: r.Local, HasRelay: len(r.Relay) > 0, RelayName: r.RelayName,
		Internet: r.Internet, HostStrict: r.HostStrict, AwaitMapping: r.AwaitMapping, Rand: r.Rand,
	}
	if !r.RelayOnly {
		cfg.STUN = slices.Concat(r.Relay, r.STUN)
	}
	return reach.New(cfg)
}

// findAddresses keeps track of where this seat can be reached, and tells the player what to pass on.
func (s *Seat[S, I]) findAddresses() *Failure {
	ready := s.reach.Advance(&s.turn, reach.Situation{
		Relay: s.room.Addr(), Entered: !s.room.Entered().IsZero(), Connected: s.meeting.Connected(),
	})
	s.room.Post(s.turn.Now, ready.Send)
	if to := ready.Invitation; to != nil {
		s.tell(Hosting{Code: to.Code, Invite: to.Join, Watch: to.Watch, Reach: Reach(to.Extent)})
	}
	if ready.Reply != "" {
		s.tell(Reply{Code: ready.Reply})
	}
	for _, trouble := range ready.Troubles {
		if trouble == reach.BothStrict {
			return failf(NoPath, "your router and the host's both pick a new port for every destination, so they cannot meet; "+
				"forward the host's UDP port on their router, or use a relay")
		}
		s.tell(reachNotices[trouble])
	}
	return nil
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
