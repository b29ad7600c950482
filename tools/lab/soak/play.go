package main

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"time"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/netsim"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
	"github.com/backtrack-game/backtrack/p2p/relay"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// step is how often faults start and stop.
const step = 50 * time.Millisecond

// outcome sums up one seed.
type outcome struct {
	ending                ending
	simulated             time.Duration
	faults, resyncs       int
	earlierGuests, drills int
	seatBytes, relayBytes int
}

// run is one seed's match, and what has been done to it.
type run[S any, I rollback.Input] struct {
	*p2ptest.Table[S, I]
	game game[S, I]
	outcome
	random *rand.Rand
	tell   func(string)
	began  time.Time
	ticks  rollback.Tick

	base       netsim.Profile
	separate   bool    // the relay is not inside the host
	byCode     bool    // the players met by an internet code
	stays      bool    // the host outlasts its guests
	lobby      bool    // and meets each in a lobby
	drilled    bool    // the match opens with a drill
	webSockets bool    // the relay takes them
	noUDP      [2]bool // that player's network never passes any
	slowDirect bool    // the relay is the quicker way
	// hostReferees says that the relay is inside the host, and has a spectator to make its referee run.
	hostReferees bool
	spectator    *p2ptest.Spectator[S, I]

	faultState
	said [2]int // how many messages each player has sent
	told [2]int // how much of each player's log has been told
}

func newRun[S any, I rollback.Input](seed uint64, tell func(string)) *run[S, I] {
	return &run[S, I]{random: rand.New(rand.NewPCG(seed, 0x50a4)), tell: tell}
}

// seat lays the table.
func (r *run[S, I]) seat(setup p2ptest.Setup[S, I]) (err error) {
	if r.Table, err = p2ptest.New(setup); err == nil {
		r.began, r.Net.Filter = r.Net.Now(), r.filter
		for i, p := range r.Players {
			p.Node.BlockUDP(r.noUDP[i])
		}
	}
	return err
}

func playGame[S any, I rollback.Input](seed uint64, tell func(string), drawGame func(*run[S, I], uint64) game[S, I]) (outcome, error) {
	r := newRun[S, I](seed, tell)
	if err := r.seat(r.draw(seed, drawGame)); err != nil {
		return outcome{}, err
	}
	err := r.playThrough()
	r.narrate()
	if err = errors.Join(err, r.Audit()); err != nil {
		return outcome{}, fmt.Errorf("seed %d: %w", seed, err)
	}
	r.simulated = r.Net.Now().Sub(r.began)
	r.resyncs = len(p2ptest.Events[p2p.Resync](r.Players[0]))
	return r.outcome, nil
}

// playThrough takes the match from the first meeting to its verdict.
func (r *run[S, I]) playThrough() error {
	if r.slowDirect {
		r.SetDirectPath(r.directPath())
	}
	meet := r.Meet
	if r.stays {
		meet = r.fillRoom
	}
	if err := meet(); err != nil {
		return err
	}
	if err := r.watchSometimes(); err != nil {
		return err
	}
	if r.drilled {
		r.drills++
		if err := r.drill(); err != nil {
			return err
		}
	}
	if err := r.storm(); err != nil {
		return err
	}
	r.planParting()
	return r.calm()
}

func (r *run[S, I]) watchSometimes() (err error) {
	if r.hostReferees || r.game.watchable && !r.byCode && r.chance(0.3) {
		r.spectator, _, err = r.Watch(netip.MustParseAddrPort("192.0.2.1:1"))
	}
	return err
}

func (r *run[S, I]) chance(p float64) bool { return r.random.Float64() < p }

func (r *run[S, I]) between(low, high time.Duration) time.Duration {
	return low + time.Duration(r.random.Int64N(int64(high-low)))
}

func pick[T, S any, I rollback.Input](r *run[S, I], options ...T) T {
	return options[r.random.IntN(len(options))]
}

// draw chooses the match and the network that it starts on.
func (r *run[S, I]) draw(seed uint64, drawGame func(*run[S, I], uint64) game[S, I]) p2ptest.Setup[S, I] {
	r.base, r.ticks = pick(r, netsim.Profiles()...), rollback.Tick(600+r.random.IntN(7000))
	if r.chance(0.3) {
		r.base.Drift = pick(r, -0.05, -0.01, -0.001, 0.001, 0.01, 0.05)
	}
	if r.drilled = !playsBigGame(seed) && r.chance(0.25); r.drilled {
		r.base, r.ticks = r.drillProfile(), r.ticks+drillTicks
	}
	r.stays = r.chance(0.3)
	r.lobby = r.stays && r.chance(0.6)
	r.game = drawGame(r, seed)
	setup := p2ptest.Setup[S, I]{Seed: seed, Profile: r.base, Players: r.game.players}
	for i := range setup.Players {
		cfg := &setup.Players[i]
		cfg.Delay = pick(r, rollback.Delay{}, rollback.Delay{}, rollback.FixedDelay(0), rollback.FixedDelay(2), rollback.FixedDelay(rollback.MaxDelay))
		cfg.MaxRollback = cmp.Or(cfg.MaxRollback, pick(r, 0, 0, 8, 12, rollback.MaxRollbackLimit))
		if r.drilled {
			cfg.Options = rollback.Options{Delay: rollback.FixedDelay(0)}
		}
		cfg.Stay, cfg.Lobby = r.stays, r.lobby
		cfg.Tamper = func(tick rollback.Tick, s *S) { r.tamper(rollback.Player(i), tick, r.game.seed(s)) }
	}
	if r.separate = !r.hostReferees && r.chance(0.8); r.separate {
		setup.Relay = pick(r, r.game.relay, r.game.relay, r.game.relay, &relay.Config{})
		for range pick(r, 0, 1, 2, 2, 2) {
			setup.NATs = append(setup.NATs, netsim.NAT(r.random.IntN(int(netsim.Unfirewalled)+1)))
		}
		twoHomes := len(setup.NATs) != 1
		r.slowDirect = twoHomes && r.chance(0.3)
		hidden := pick(r, -1, -1, -1, -1, 0, 1)
		setup.RelayOnly = [2]bool{hidden == 0, hidden == 1}
		r.drawWebSockets(&setup)
	} else if r.byCode = !r.hostReferees && r.chance(0.5); r.byCode {
		// Two cones, or a symmetric NAT and one that it can meet with no luck.
		setup.NATs = []netsim.NAT{pick(r, netsim.FullCone, netsim.AddressRestricted), pick(r, netsim.PortRestricted, netsim.Symmetric)}
		if r.chance(0.5) {
			setup.NATs = []netsim.NAT{netsim.PortRestricted, pick(r, netsim.AddressRestricted, netsim.PortRestricted)}
		}
		setup.Internet = &p2ptest.Internet{DHTNodes: pick(r, 0, 20, 20), Silent: 0.3}
		setup.Internet.Mailbox = setup.Internet.DHTNodes == 0 || r.chance(0.5)
	}
	setup.ProbePorts = r.chance(0.5)
	if !r.drilled { // a drill's figures are for ticks that come on time
		setup.FrameRate = pick(r, 0, 0, 0, 30, 60, 144)
	}
	r.tell(fmt.Sprintf("%d ticks on %+v, separate relay %v, NATs %v, internet code %+v", r.ticks, r.base, r.separate, setup.NATs, setup.Internet))
	r.tell(fmt.Sprintf("the host stays %v, lobby %v, slow direct path %v", r.stays, r.lobby, r.slowDirect))
	r.tell(fmt.Sprintf("WebSockets %v, no UDP %v, frames a second %d", r.webSockets, r.noUDP, setup.FrameRate))
	return setup
}

// drawWebSockets leaves a drilled match on UDP, for which the right figures are known.
func (r *run[S, I]) drawWebSockets(setup *p2ptest.Setup[S, I]) {
	r.webSockets = r.chance(0.6)
	setup.WebSockets = r.webSockets
	// At a fifth of all segments lost, TCP's timer doubles until it is of no use.
	if tcpWorks := r.base.Loss <= netsim.WiFi().Loss; r.webSockets && tcpWorks && !r.drilled {
		r.noUDP = [2]bool{r.chance(0.3), r.chance(0.3)}
	}
}

// advance lets one step pass, and measures memory now and then.
func (r *run[S, I]) advance() error {
	r.chat()
	r.Net.Run(step)
	r.closeEmptyRoom()
	r.narrate()
	if r.random.IntN(200) == 0 {
		return r.checkMemory()
	}
	return nil
}

func (r *run[S, I]) narrate() {
	for i, p := range r.Players {
		for _, logged := range p.Log[r.told[i]:] {
			r.tell(fmt.Sprintf("%8.3f  player %d: %T%+v", logged.At.Sub(r.began).Seconds(), i+1, logged.Event, logged.Event))
		}
		r.told[i] = len(p.Log)
	}
}
