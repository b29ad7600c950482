package lobby

import (
	"slices"
	"strings"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/plain"
)

// maxAudience is as many as a seat tells of. It also bounds what a guest takes from the host.
const maxAudience = 8

// An Audience is who is watching. Only the host hears of them, and tells the guest.
type Audience []p2p.Introduction

// SetAudience takes the latest news of who is watching.
func (l *Lobby) SetAudience(spectators Audience) {
	l.Audience, l.audienceIsNews = nil, l.Hosting()
	for _, spectator := range spectators[:min(len(spectators), maxAudience)] {
		spectator.Name = plain.Name(spectator.Name, "Someone")
		l.Audience = append(l.Audience, spectator)
	}
}

// Without returns those who are not among some others.
func (a Audience) Without(others Audience) Audience {
	return slices.DeleteFunc(slices.Clone(a), func(spectator p2p.Introduction) bool { return slices.Contains(others, spectator) })
}

// String says who is waiting and who is only watching. For nobody it is empty.
func (a Audience) String() string {
	return strings.TrimSpace(a.list("Waiting to play: ", true) + a.list("Watching: ", false))
}

func (a Audience) list(heading string, waiting bool) string {
	var names []string
	for _, spectator := range a {
		if spectator.Waiting == waiting {
			names = append(names, spectator.Name)
		}
	}
	if names == nil {
		return ""
	}
	return heading + strings.Join(names, ", ") + ". "
}
