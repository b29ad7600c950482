package p2p

import (
	"cmp"
	"crypto/ed25519"
	"crypto/rand"
	"errors"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/meeting"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/room"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/relayclient"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/reach"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/p2p/relay"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// complete fills in what a player's route may leave out.
func (r *Route) complete(player rollback.Player) error {
	r.Rand = cmp.Or(r.Rand, rand.Reader)
	if player == rollback.Host && r.Keys.Signing != nil && r.WatchKeys.Signing == nil {
		r.WatchKeys = r.Keys.Watch.Keys()
	}
	if r.RelayOnly {
		r.Spares = 0 // probing would show this player's address
	}
	if r.SeatKey == nil && !r.Resume {
		r.SeatKey = secure.NewKey(r.Rand)
	}
	if len(r.SeatKey) != ed25519.PrivateKeySize {
		return errors.New("retaking a seat needs its Ed25519 private key")
	}
	return nil
}

// check finds what keeps a route from leading to a room.
func (r *Route) check(role protocol.Role) error {
	hasInternetCode := r.Extra.Given() && len(r.Channels) > 0
	switch {
	case r.Keys.Signing == nil:
		return errors.New("the route has no Keys; derive them from a code")
	case r.Keys.Code.WatchOnly() && role != protocol.Watcher:
		return errors.New("a watch code can only watch")
	case role != protocol.Host && len(r.Relay)+len(r.Hosts)+len(r.Broadcasts) == 0 && !hasInternetCode:
		return errors.New("the route has neither a Relay nor Hosts to look for")
	case r.RelayOnly && len(r.Relay) == 0:
		return errors.New("to hide your address you need a separate relay")
	}
	return nil
}

// openRoom starts on the way to a room, for a seat or a spectator.
func (r *Route) openRoom(role protocol.Role, game referee.Game) (*room.Room, error) {
	if err := r.check(role); err != nil {
		return nil, err
	}
	client := relayclient.Config{Keys: r.Keys, Role: role, SeatKey: r.SeatKey, Relay: r.Relay, Rand: r.Rand, Lie: r.Lie}
	client.Game, client.Rules = game.ID()
	if role != protocol.Host {
		client.Hosts, client.Broadcasts, client.Neighbours = r.Hosts, r.Broadcasts, r.Neighbours
	}
	if role != protocol.Host || len(r.Relay) > 0 {
		return room.New(client, nil), nil
	}
	own, err := relay.NewServer(relay.Config{Games: []referee.Game{game}, Rand: r.Rand, Only: []invite.Keys{r.Keys, r.WatchKeys}})
	if err != nil {
		return nil, err
	}
	return room.New(client, own), nil
}

// entryFailure says why the room cannot be entered, once that is clear.
func (r *Route) entryFailure(turn *pace.Turn, place *room.Room, role protocol.Role) *Failure {
	switch place.Obstacle(turn) {
	case room.OtherVersion:
		return failf(VersionMismatch, "%v", meeting.OtherVersion(r.farEnd(role), "protocol", place.Version, protocol.Version))
	case room.Refused:
		return refusalFailure(place.Refusal, r.Keys.Code)
	case room.Unanswered:
		return r.silenceFailure(turn, place, role)
	}
	return nil
}

// farEnd names who is knocked at. A visitor cannot tell whether CODE@ADDRESS names a relay, or a host that runs its own.
func (r *Route) farEnd(role protocol.Role) string {
	switch {
	case len(r.Relay) == 0:
		return "the host"
	case role == protocol.Host:
		return "the relay"
	}
	return "the relay or host"
}

func refusalFailure(why protocol.Refusal, code invite.Code) *Failure {
	switch why {
	case protocol.SeatTaken:
		return failf(RoomFull, "game %s already has its players; ask for its watch code to look on", code)
	case protocol.UnknownRoom:
		return failf(UnknownCode, "the relay has no game %s; check the code, and that your friend is still hosting", code)
	}
	return failf(RelayRefused, "%s", refusalText(why))
}

// silenceFailure explains a knock that nobody answered.
func (r *Route) silenceFailure(turn *pace.Turn, place *room.Room, role protocol.Role) *Failure {
	switch {
	case len(r.Relay) > 0:
		return failf(RelayUnreachable, "no answer from %s at %s; check that it is running, and that UDP port %d is open",
			r.farEnd(role), r.Relay[0].Addr(), r.Relay[0].Port())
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
