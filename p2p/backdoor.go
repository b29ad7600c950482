package p2p

import (
	"net/netip"

	"github.com/backtrack-game/backtrack/p2p/datagram"
	"github.com/backtrack-game/backtrack/p2p/internal/backdoor"
	"github.com/backtrack-game/backtrack/p2p/internal/route"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// This file is the far side of package backdoor.

func init() {
	type seat interface {
		openBare(config any, player rollback.Player, r route.Route) (backdoor.Seat, error)
	}
	type spectator interface {
		openBare(game any, r route.Route) (backdoor.Spectator, error)
	}
	backdoor.OpenSeat = func(s, config any, player rollback.Player, r route.Route) (backdoor.Seat, error) {
		return s.(seat).openBare(config, player, r)
	}
	backdoor.OpenSpectator = func(w, game any, r route.Route) (backdoor.Spectator, error) {
		return w.(spectator).openBare(game, r)
	}
}

func (s *Seat[S, I]) openBare(config any, player rollback.Player, r route.Route) (backdoor.Seat, error) {
	*s = *newSeat(config.(Config[S, I]), player, r.Logger)
	return machine[S, I]{s}, s.open(r)
}

func (m machine[S, I]) HearRelay(message []byte)         { m.hear(theRelay, message) }
func (m machine[S, I]) HearPeer(message []byte)          { m.hear(m.otherPlayer(), message) }
func (m machine[S, I]) TellRelay(message wire.Message)   { m.room.SendReliably(message) }
func (m machine[S, I]) SetMapping(public netip.AddrPort) { m.reach.SetMapping(public) }
func (m machine[S, I]) HearNews(news route.News)         { m.hearNews(news) }
func (m machine[S, I]) Silent() route.Silence            { return m.silence() }
func (m machine[S, I]) ByFrames() datagram.Machine       { return &byFrames[S, I]{machine: m} }
func (m machine[S, I]) Memo() []byte                     { return new(m.presentMemo()).Encode() }
func (m machine[S, I]) Phase() string                    { return string(m.phase) }

func (w *Spectator[S, I]) openBare(game any, r route.Route) (backdoor.Spectator, error) {
	rules, _ := game.(rollback.Game[S, I]) // open refuses nil
	return watcher[S, I]{w}, w.open(rules, r)
}

func (w watcher[S, I]) HearRelay(message []byte) { w.hear(message) }
