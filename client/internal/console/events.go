package console

import (
	"fmt"
	"strings"

	"github.com/backtrack-game/backtrack/client/internal/match"
	"github.com/backtrack-game/backtrack/p2p"
)

// Event reports something that happened in an online match.
func (c *Console) Event(event p2p.Event, status *match.OnlineStatus) {
	switch e := event.(type) {
	case p2p.Hosting:
		c.hosting(e, status)
	case p2p.Rendezvous:
		c.emit(rendezvousEvent{"rendezvous", e.Stage})
		c.say("%s", status.Progress)
	case p2p.Reply:
		c.emit(replyEvent{"reply", e.Code})
		c.say("The host's router will not let you in yet. Send your friend this reply code, which holds your address, and keep waiting:")
		c.say("  %s", e.Code)
	case p2p.Started:
		c.started(e, status)
	case p2p.PathChanged:
		c.emit(pathEvent{"path", e.Path, e.WebSocket})
		if e.WebSocket {
			c.say("The path is %s, by WebSocket: UDP does not get through.", e.Path)
		} else {
			c.say("The path is %s.", e.Path)
		}
	case p2p.Interrupted:
		c.emit(tickEvent{"interrupted", e.Tick})
		c.say("Interrupted at tick %d. Waiting up to %.0f s.", e.Tick, p2p.OutageLimit.Seconds())
	case p2p.Resumed:
		c.emit(tickEvent{"resumed", e.Tick})
		c.say("Resumed at tick %d.", e.Tick)
	case p2p.Desync:
		c.emit(desyncEvent{"desync", e.Tick, e.Noticed})
		c.say("Desync: the hashes of tick %d differ.", e.Tick)
	case p2p.Resync:
		c.emit(resyncEvent{"resync", e.Tick, e.Source, append([]p2p.Party{}, e.Wrong...)})
		c.say("Repaired: tick %d was simulated afresh %s. Wrong: %s.", e.Tick, simulators[e.Source], parties(e.Wrong))
	case p2p.Notice:
		c.Notice(e)
	case p2p.RematchOffered:
		c.say("The other player wants a rematch.")
	case p2p.Vacated:
		c.emit(errorEvent{"vacated", string(e.Reason), e.Message})
		c.say("The seat is open: %s.", e.Message)
	case *p2p.Failure:
		c.Error(string(e.Reason), e.Message)
	}
}

// Notice reports something to know, though play goes on.
func (c *Console) Notice(e p2p.Notice) {
	c.emit(errorEvent{"notice", string(e.Reason), e.Message})
	c.Warn("Note: " + e.Message)
}

func (c *Console) started(e p2p.Started, status *match.OnlineStatus) {
	world, player := status.ConfirmedWorld, int(e.Player)+1
	role := fmt.Sprintf("You are player %d", player)
	if status.Watching {
		player, role = 0, "You are watching"
	}
	c.emit(startedEvent{"started", player, world.Seed, world.Rules.Mode, world.Rules.OneHit(), e.Tick, status.Names})
	c.say("%s against %s: %v, maze %d. %s, from tick %d.", status.Names[0], status.Names[1], world.Rules.Name(), world.Seed, role, e.Tick)
}

var simulators = map[p2p.Source]string{p2p.FromRelay: "by the relay", p2p.FromSelf: "on this machine"}

func parties(wrong []p2p.Party) string {
	var names []string
	for _, party := range wrong {
		if party == p2p.RelayParty {
			names = append(names, "the relay")
		} else {
			names = append(names, fmt.Sprintf("player %d", party))
		}
	}
	if len(names) == 0 {
		return "nobody, by now"
	}
	return strings.Join(names, " and ")
}
