package match

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/lobby"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/record"
	"github.com/backtrack-game/backtrack/p2p/referee"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim/modes"
)

type (
	seat       = p2p.Seat[modes.State, modes.Input]
	seatConfig = p2p.Config[modes.State, modes.Input]
)

// The netcode looks for these optional methods at run time, and sim cannot name them.
var (
	_ referee.Dealer     = modes.Game{}
	_ record.RulesReader = modes.Game{}
)

// Online is a match over the network, from its invite through any rematches.
type Online struct {
	runner[OnlineStatus]
	invitation string
	linesSaid  atomic.Uint64

	// The rest belongs to the match's goroutine.
	publisher  *publisher
	seat       *seat    // nil for a spectator
	replyLines []string // the latest that made no reply code
}

// Host opens a room, or with config.Resume retakes its seat, and returns at once.
// Whatever then goes wrong shows in the status.
func Host(config OnlineConfig) *Online {
	m := &Online{publisher: newPublisher(config, rollback.Host)}
	m.publisher.status.TakesReplies, m.publisher.status.Progress = config.Internet, hostProgress(config.Network)
	return m.run(m.host)
}

// host keeps a room open, and another after it each time the code changes.
func (m *Online) host(ctx context.Context) error {
	p := m.publisher
	for {
		err := p2p.Host(ctx, p.seatConfig(), p.config.Network, m.step)
		if !p.changingCode || ctx.Err() != nil {
			return err
		}
		p.forgetRoom()
		m.status.Store(new(p.status))
	}
}

// Join is like [Host] for a guest, given any form of invite.
func Join(invitation string, config OnlineConfig) *Online {
	m := &Online{publisher: newPublisher(config, rollback.Guest), invitation: invitation}
	m.publisher.status.Progress = guestProgress(invitation, config.Network)
	return m.run(func(ctx context.Context) error {
		return p2p.Join(ctx, invitation, m.publisher.seatConfig(), config.Network, m.step)
	})
}

// Watch is like [Join] for a spectator. It records nothing.
func Watch(invitation string, config OnlineConfig) *Online {
	m := &Online{publisher: newPublisher(config, rollback.Guest), invitation: invitation}
	m.publisher.status.Lobby = lobby.View{}
	m.publisher.status.Watching, m.publisher.status.Progress = true, guestProgress(invitation, config.Network)+watchProgress
	to, err := invite.Parse(invitation)
	self := p2p.Introduction{Name: config.Player.Name, Waiting: err == nil && !to.Code.WatchOnly()}
	return m.run(func(ctx context.Context) error {
		return p2p.Watch(ctx, invitation, modes.Game{}, config.Network, func(w *spectator) {
			w.Introduce(self)
			m.status.Store(m.publisher.watch(w, time.Now()))
		})
	})
}

func (m *Online) run(play func(context.Context) error) *Online {
	m.start(new(m.publisher.status), func(ctx context.Context) {
		failure, _ := errors.AsType[*p2p.Failure](play(ctx))
		m.status.Store(m.publisher.stop(failure))
		m.publisher.close()
	})
	return m
}

func (m *Online) step(s *seat) {
	m.seat = s
	if m.publisher.config.Resume != "" && s.Player() == rollback.Host {
		m.publisher.resumeRoom(s)
	}
	m.obey()
	m.status.Store(m.publisher.follow(s, time.Now()))
}

// Notices delivers lines for a window to show. Those that nobody takes are dropped.
func (m *Online) Notices() <-chan string { return m.publisher.notices }

// Invitation returns what a guest or a spectator came by. It is empty for a host.
func (m *Online) Invitation() string { return m.invitation }

// SetDelay changes the input delay.
func (m *Online) SetDelay(delay rollback.Delay) {
	m.try(func() error {
		err := m.seat.SetDelay(delay)
		if err == nil {
			m.publisher.config.Delay = delay // for the next room too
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
			m.publisher.warn("That reply code cannot be used: " + err.Error())
			return
		}
		m.replyLines = nil
		m.publisher.warn("Reply code taken. Trying to reach your friend.")
	})
}

// maxReplyLines holds the longest reply code, wrapped at 30 columns.
const maxReplyLines = 8
