package match

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/internal/modes"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim"
)

type (
	seat       = p2p.Seat[modes.State, modes.Input]
	seatConfig = p2p.Config[modes.State, modes.Input]
)

// OnlineConfig describes one end of a match over the network.
type OnlineConfig struct {
	p2p.Network
	rollback.Options
	Player    Player
	Wish      sim.Wish // the host's, if there are no Terms
	Recording Recording
	Observer  Observer // may be nil

	// Once leaves after one match, where otherwise a rematch is waited for. A
	// match with a tick limit is played once with each guest.
	Once bool
	// InjectDesync lists ticks at which this side's state is corrupted.
	InjectDesync []int32

	Terms Terms // the host's
	// AnyRules lets a guest or a spectator take part in a duel. Without it they
	// know only rules 1, as the first release does.
	AnyRules bool

	// Lobby has the first match wait until both players are ready, if both set it.
	Lobby bool
	// Stay keeps a host's room open when its guest has gone, for anyone with the
	// code. A bot that hosts so is always ready for another match.
	Stay bool
}

// classicOnly is the game of someone who does not know the duel.
type classicOnly struct{ modes.Game }

func (classicOnly) NewestRules() uint16 { return sim.RulesVersion }

func (c *OnlineConfig) game() rollback.Game[modes.State, modes.Input] {
	if c.AnyRules || c.Terms.Duel != nil {
		return modes.Game{}
	}
	return classicOnly{}
}

// An Observer hears what an online match has to tell. Its methods are called from
// more than one goroutine, and must not wait.
type Observer interface {
	// Event comes with the status that already shows it. A [*p2p.Failure] is last.
	Event(event p2p.Event, status *OnlineStatus)
	// Warn tells of trouble that does not stop the match.
	Warn(message string)
	// Summary comes once for each match that started, however it ended.
	Summary(summary Summary)
}

// OnlineStatus is an online match as it stands.
type OnlineStatus struct {
	Frame
	Net      Net
	Watching bool // as a spectator
	Steering bool // a person plays this seat, and not a bot

	Progress     string       // what is being done until there is a room or a match
	Stage        p2p.Stage    // of the search by internet code, if there has been one
	Room         *p2p.Hosting // a host's, once it is open
	TakesReplies bool         // this host may need its guest's reply code
	Reply        string       // what this guest must send to the host, if anything
	Replay       string       // the file that this match is being recorded to

	// Deadline is when an interrupted match gives up. It is zero otherwise.
	Deadline time.Time

	RematchAsked   bool // by this player
	RematchOffered bool // by the other

	// Evening is the room between matches. A spectator knows only who is there.
	Evening Evening
	// Silence is how long the other player has not been heard.
	Silence time.Duration
	// Vacant says that the guest of the last match, or of the room, has gone for good.
	Vacant bool
	// SeatOpen tells a spectator that anyone with the join code can take the guest's seat.
	SeatOpen bool

	// Stopped says that no more will be played. Failure, unless it is nil, says why.
	Stopped bool
	Failure *p2p.Failure
}

// A Summary is how one match went.
type Summary struct {
	Final  *sim.State // FinalWorld, as [Frame.Confirmed] gives it
	Names  [2]string
	Stats  p2p.Stats
	Replay string // the file, or "" if there is none

	FinalWorld *model.World // the last that was confirmed
}

func summaryOf(final *model.World, names [2]string) Summary {
	return Summary{Final: final.Released(), FinalWorld: final, Names: names}
}

// Online is a match over the network, from its invite through any rematches.
type Online struct {
	runner[OnlineStatus]
	invitation string

	// The rest belongs to the match's goroutine.
	follower   *follower
	seat       *seat    // nil for a spectator
	replyLines []string // the latest that made no reply code
}

// Host opens a room, or with config.Resume retakes its seat, and returns at once.
// Whatever then goes wrong shows in the status.
func Host(config OnlineConfig) *Online {
	m := &Online{follower: newFollower(config, rollback.Host)}
	m.follower.status.TakesReplies, m.follower.status.Progress = config.Internet, hostProgress(config.Network)
	return m.run(m.host)
}

// host keeps a room open, and another after it each time the code changes.
func (m *Online) host(ctx context.Context) error {
	f := m.follower
	for {
		err := p2p.Host(ctx, f.seatConfig(), f.config.Network, m.step)
		if !f.moving || ctx.Err() != nil {
			return err
		}
		f.move()
		m.status.Store(new(f.status))
	}
}

// Join is like [Host] for a guest, given any form of invite.
func Join(invitation string, config OnlineConfig) *Online {
	m := &Online{follower: newFollower(config, rollback.Guest), invitation: invitation}
	m.follower.status.Progress = guestProgress(invitation, config.Network)
	return m.run(func(ctx context.Context) error {
		return p2p.Join(ctx, invitation, m.follower.seatConfig(), config.Network, m.step)
	})
}

// Watch is like [Join] for a spectator. It records nothing.
func Watch(invitation string, config OnlineConfig) *Online {
	m := &Online{follower: newFollower(config, rollback.Guest), invitation: invitation}
	m.follower.status.Evening = Evening{}
	m.follower.status.Watching, m.follower.status.Progress = true, guestProgress(invitation, config.Network)+watchProgress
	return m.run(func(ctx context.Context) error {
		return p2p.Watch(ctx, invitation, config.game(), config.Network, func(w *spectator) {
			m.status.Store(m.follower.watch(w, time.Now()))
		})
	})
}

var stageProgress = map[p2p.Stage]string{
	p2p.Publishing: "Publishing the internet code.",
	p2p.Published:  "The internet code is ready.",
	p2p.Looking:    "Looking for your friend's game by its internet code.",
	p2p.Punching:   "Found your friend. Punching a way through the two routers.",
}

const watchProgress = " There is nothing to see until the match starts."

func hostProgress(network p2p.Network) string {
	switch {
	case network.Resume != "":
		return "Taking your seat again."
	case network.Internet:
		return "Asking your router and the STUN servers for an address."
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
		return fmt.Sprintf("Looking for %s on the relay %s.", to.Code, to.Relay)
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

func (m *Online) run(play func(context.Context) error) *Online {
	m.start(new(m.follower.status), func(ctx context.Context) {
		failure, _ := errors.AsType[*p2p.Failure](play(ctx))
		m.status.Store(m.follower.stop(failure))
		m.follower.close()
	})
	return m
}

func (m *Online) step(s *seat) {
	m.seat = s
	m.obey()
	m.status.Store(m.follower.follow(s, time.Now()))
}

// Notices delivers lines for a window to show. Those that nobody takes are dropped.
func (m *Online) Notices() <-chan string { return m.follower.notices }

// Invitation returns what a guest or a spectator came by. It is empty for a host.
func (m *Online) Invitation() string { return m.invitation }

// SetDelay changes the input delay.
func (m *Online) SetDelay(delay rollback.Delay) {
	m.try(func() error {
		err := m.seat.SetDelay(delay)
		if err == nil {
			m.follower.config.Delay = delay // for the next room too
		}
		return err
	})
}

// AcceptReply gives a host the text of its guest's reply code. One that a mail
// program has wrapped may come a line at a time.
func (m *Online) AcceptReply(text string) {
	m.send(func() {
		err := m.seat.AcceptReply(text)
		m.replyLines = append(m.replyLines[max(0, len(m.replyLines)+1-maxReplyLines):], text)
		if err != nil && m.seat.AcceptReply(strings.Join(m.replyLines, "\n")) != nil {
			m.follower.warn("That reply code cannot be used: " + err.Error())
			return
		}
		m.replyLines = nil
		m.follower.warn("Reply code taken. Trying to reach your friend.")
	})
}

// maxReplyLines holds the longest reply code, wrapped at 30 columns.
const maxReplyLines = 8

// tamper is the hook behind InjectDesync. It is called whenever a tick is
// simulated, so a rollback over that tick corrupts it again.
func (c *OnlineConfig) tamper(tick rollback.Tick, state *modes.State) {
	if slices.Contains(c.InjectDesync, int32(tick)) {
		modes.Corrupt(state)
	}
}
