package match

import (
	"fmt"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/invite"
)

// This file words what is being done until there is a room or a match.

var stageProgress = map[p2p.Stage]string{
	p2p.Publishing: "Publishing the internet code.",
	p2p.Published:  "The internet code is ready.",
	p2p.Looking:    "Looking for your friend's game by its internet code.",
	p2p.Punching:   "Found your friend. Getting through the two routers.",
}

const watchProgress = " There is nothing to see until the match starts."

func hostProgress(network p2p.Network) string {
	switch {
	case network.Resume != "":
		return "Taking your seat again."
	case network.Internet:
		return "Finding this computer's address on the internet."
	case network.Relay != "":
		return fmt.Sprintf("Opening a room on the relay %s.", network.Relay)
	}
	return "Opening a room."
}

func guestProgress(invitation string, network p2p.Network) string {
	switch to, err := invite.Parse(invitation); {
	case err != nil:
		return ""
	case to.Relay != "":
		return fmt.Sprintf("Looking for %s at %s.", to.Code, to.Relay)
	case to.Extra.Given():
		return stageProgress[p2p.Looking]
	case len(to.Addrs) > 0:
		return fmt.Sprintf("Calling the host of %s over the internet.", to.Code)
	case network.Relay != "":
		return fmt.Sprintf("Looking for %s on this network and on the relay %s.", to.Code, network.Relay)
	default:
		return fmt.Sprintf("Looking for %s on this network.", to.Code)
	}
}

// NoPage is for a host who asks for a link that this build cannot serve.
const NoPage = "this build has no web page, which `go install` and `go build` leave out; use a release archive, or `make build` in a clone"
