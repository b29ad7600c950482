package relay

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/referee"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/internal/wire"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// maxStrays is how many referees may go wrong in one match before the relay gives it up, and refuses its spectators.
	maxStrays = 3
	// setupCost is what dealing or loading a state counts for against
	// Limits.TicksPerSecond. It is generous, since a game's Deal may be slow.
	setupCost = 2 * rollback.TickRate
)

// afford reports whether r has allowance left for its referee, and warns m if not.
func (s *Server) afford(now time.Time, m *member) bool {
	if m.room.ticks.TokensAt(now) < 1 {
		s.warn(now, m, protocol.TooManyTicks)
		return false
	}
	return true
}

// charge takes work already done out of the allowance, which may go into debt.
func (r *room) charge(now time.Time, ticks int) { r.ticks.ReserveN(now, min(ticks, r.ticks.Burst())) }

func (r *room) startMatch(now time.Time, match protocol.Match) {
	if r.sound() && len(r.watchers) > 0 {
		r.last = lastMatch{match: r.match, referee: r.referee, ended: now}
	}
	r.match, r.referee, r.strays = match, nil, 0
}

func (s *Server) deal(now time.Time, m *member, message []byte) {
	var wish protocol.Wish
	r := m.room
	if !wire.Unmarshal(message, &wish) || r.game == nil {
		s.drop(dropNotAllowed)
		return
	}
	if !s.afford(now, m) {
		return
	}
	r.charge(now, setupCost)
	r.startMatch(now, wish.Match)
	dealt := protocol.Dealt{Match: wish.Match}
	switch setup, err := r.game.Deal(wish.Wish, secure.Uint64(s.cfg.Rand)); {
	case err != nil:
		dealt.Problem = err.Error()
	case len(setup) > s.cfg.MaxState:
		dealt.Problem = "the set-up is too large to send"
	default:
		dealt.Setup = setup
	}
	s.sendReliably(now, m, &dealt)
}

// embedded reports whether the relay runs inside a host.
func (s *Server) embedded() bool { return len(s.cfg.Only) > 0 }

// wantsReferee spares a host's machine from simulating every tick twice. No player heeds
// the ruling of a relay inside the host, so only spectators have a use for its referee.
func (s *Server) wantsReferee(r *room) bool { return !s.embedded() || len(r.watchers) > 0 }

var bothPlayers = []rollback.Player{rollback.Host, rollback.Guest}

// speaksFor returns the players whose word m's counts as: none if the relay cannot referee m's game, which is
// only the host's word. Inside a host, which could tell its relay anything, the guest is spared reporting.
func (s *Server) speaksFor(m *member) []rollback.Player {
	switch {
	case !m.room.refereed() || !m.sharesRules || s.embedded() && m.role != protocol.Host:
		return nil
	case s.embedded():
		return bothPlayers
	}
	return bothPlayers[m.role:][:1]
}

// introduce tells the referee that m has taken a seat. If another had it before, the
// referee goes: that may have been the host under a second key, vouching for what it liked.
func (r *room) introduce(m *member) {
	if changedHands := r.players[m.role] != m.key; changedHands {
		r.referee = nil
	} else if r.referee != nil {
		r.referee.Forget(rollback.Player(m.role))
	}
	r.players[m.role] = m.key
}

// hearCheckpoint starts a referee, in place of any that is further behind. Either way, its sender vouches for it.
func (s *Server) hearCheckpoint(now time.Time, m *member, message []byte) {
	var c protocol.Checkpoint
	r := m.room
	if !wire.Unmarshal(message, &c) || s.speaksFor(m) == nil {
		s.drop(dropNotAllowed)
		return
	}
	if c.Match > r.match {
		r.startMatch(now, c.Match)
	}
	if c.Match < r.match || r.strays >= maxStrays || !s.wantsReferee(r) || !s.afford(now, m) {
		return
	}
	if r.referee == nil || c.Snapshot.Tick > r.referee.Tick() {
		r.charge(now, setupCost)
		var err error
		if r.referee, err = referee.New(*r.game, c.Snapshot); err != nil {
			s.stray(r)
			return
		}
	}
	for _, player := range s.speaksFor(m) {
		r.referee.Vouch(player, c.Snapshot.Tick, c.Snapshot.Digest())
	}
}

func (s *Server) hearVouch(m *member, message []byte) {
	var vouch protocol.Vouch
	if !wire.Unmarshal(message, &vouch) || s.speaksFor(m) == nil {
		s.drop(dropNotAllowed)
		return
	}
	if r := m.room; vouch.Match == r.match && r.referee != nil {
		for _, player := range s.speaksFor(m) {
			r.referee.Vouch(player, vouch.Tick, vouch.Digest)
		}
	}
}

func (s *Server) stray(r *room) {
	r.referee = nil
	r.strays++
	s.totals.Strays++
	s.observe(Strayed, r, "")
}

func (s *Server) hearReport(now time.Time, m *member, frame []byte) {
	var report protocol.Report
	r := m.room
	if !wire.Unmarshal(frame, &report) || s.speaksFor(m) == nil || report.Match < r.match {
		s.drop(dropNotAllowed)
		return
	}
	if report.Match > r.match {
		r.startMatch(now, report.Match)
	}
	if !s.wantsReferee(r) {
		r.referee = nil
		s.sendMessage(&m.endpoint, &protocol.Status{Match: r.match, Refereeing: protocol.Unwanted})
		return
	}
	for _, player := range s.speaksFor(m) {
		if r.referee != nil && s.afford(now, m) {
			s.runReferee(now, r, player, report.Report)
		}
	}
	s.sendMessage(&m.endpoint, r.status(rollback.Player(m.role)))
}

func (s *Server) runReferee(now time.Time, r *room, player rollback.Player, report referee.Report) {
	before, worked := r.referee.Tick(), r.referee.Work()
	last, ruled := r.referee.Ruling()
	r.referee.Hear(player, report)
	r.charge(now, r.referee.Work()-worked)
	s.totals.Ticks += uint64(r.referee.Tick() - before)
	if r.referee.Standing() == referee.Astray {
		s.stray(r)
		return
	}
	ruling, ok := r.referee.Ruling()
	// A state that has outgrown the relay cannot be sent.
	if !ok || len(ruling.Snapshot.State) > s.cfg.MaxState {
		return
	}
	fresh := !ruled || last.Epoch != ruling.Epoch
	if fresh {
		r.charge(now, setupCost)
		s.totals.Resyncs++
		s.observe(Ruled, r, "")
	}
	// A fresh ruling goes to both. An old one goes to a player who still asks, having dialled again.
	for i, m := range r.seats {
		if m == nil {
			continue
		}
		asks := rollback.Player(i) == player && report.Disputed && report.Epoch == ruling.Epoch
		wasSent := m.ruled != nil && m.ruled.Epoch == ruling.Epoch
		owed := asks && !wasSent
		if fresh || owed {
			m.ruled = &ruling
			s.sendReliably(now, m, &protocol.Ruling{Match: r.match, Ruling: ruling})
		}
	}
}

func (r *room) status(player rollback.Player) *protocol.Status {
	status := &protocol.Status{Match: r.match}
	switch {
	case r.strays >= maxStrays:
		status.Refereeing = protocol.GaveUp
	case r.referee == nil && r.strays > 0:
		status.Refereeing = protocol.Strayed
	case r.referee == nil:
		status.Refereeing = protocol.NeedsCheckpoint
	case r.referee.Standing() == referee.InputsDiffer:
		status.Refereeing = protocol.InputsDiffer
	case !r.referee.Vouched(player):
		status.Refereeing, status.Next = protocol.NeedsVouch, r.referee.Tick()
	default:
		status.Refereeing, status.Next = protocol.Following, r.referee.Next(player)
	}
	return status
}
