package match

import (
	"context"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/backtrack-game/backtrack/internal/plain"
	"github.com/backtrack-game/backtrack/sim"
	"github.com/backtrack-game/backtrack/sim/replay"
)

// A Controller steers a player. Every bot is one, and so is a keyboard.
type Controller interface {
	// Input is called on the match's goroutine, exactly once for each tick that
	// takes input. It must not wait, change the state or keep it.
	Input(newest *sim.State, seat int) sim.Input
}

// A Player is whoever takes a seat at this machine.
type Player struct {
	Name       string
	Controller Controller
	Person     bool // and not a bot
}

// seatName returns a name that is safe to show, whoever chose it.
func seatName(name string, seat int) string {
	return plain.Name(name, [2]string{"Player 1", "Player 2"}[seat])
}

// OfflineConfig describes a match with both players at this machine.
type OfflineConfig struct {
	Wish      sim.Wish
	Players   [2]Player
	Recording Recording
	// Warn, if set, hears of trouble that does not stop the match. It is called
	// from any goroutine and must not wait.
	Warn func(message string)
}

// Offline is a running match that needs no network.
type Offline struct {
	runner[Frame]

	// The rest belongs to the match's goroutine.
	config   OfflineConfig
	state    sim.State
	frame    Frame
	paused   bool
	recorder *recorder
	saving   sync.WaitGroup
}

// StartOffline starts a match, or says what is wrong with the wish.
func StartOffline(config OfflineConfig) (*Offline, error) {
	if config.Warn == nil {
		config.Warn = func(string) {}
	}
	m := &Offline{config: config}
	for seat, player := range config.Players {
		m.frame.Names[seat], m.frame.Local[seat] = seatName(player.Name, seat), player.Person
	}
	if err := m.deal(); err != nil {
		return nil, err
	}
	m.start(new(m.frame), func(ctx context.Context) {
		m.beat(ctx, m.period, m.tick)
		m.save(reasonLeft)
		m.saving.Wait()
	})
	return m, nil
}

// Pause stops the clock, or starts it again.
func (m *Offline) Pause(paused bool) { m.send(func() { m.paused = paused }) }

// Rematch starts again, on a fresh maze unless the wish names one.
func (m *Offline) Rematch() {
	m.send(func() {
		m.save(reasonLeft)
		if err := m.deal(); err != nil {
			m.config.Warn(err.Error())
		}
		m.status.Store(new(m.frame))
	})
}

func (m *Offline) deal() error {
	opening, err := sim.Game{}.Open(m.config.Wish, rand.Uint64())
	if err != nil {
		return err
	}
	m.state, m.paused = opening, false
	m.frame = Frame{Serial: m.frame.Serial + 1, Names: m.frame.Names, Local: m.frame.Local}
	m.frame.advance(&m.state, time.Now(), 0)
	header := replay.Header{MatchID: rand.Uint64(), Names: m.frame.Names}
	m.recorder = m.config.Recording.begin(header, &m.state, m.config.Warn)
	return nil
}

func (m *Offline) period() time.Duration {
	if m.paused || m.state.Phase == sim.Over {
		return 0
	}
	return tickPeriod
}

func (m *Offline) tick(due time.Time) {
	var inputs [2]sim.Input
	for seat, player := range m.config.Players {
		inputs[seat] = player.Controller.Input(&m.state, seat)
	}
	sim.Step(&m.state, inputs)
	m.recorder.tick(inputs, &m.state)
	if m.state.Phase == sim.Over {
		m.save(reasonFinished)
	}
	m.frame.advance(&m.state, due, tickPeriod)
	m.status.Store(new(m.frame))
}

// save ends the recording, and leaves the waiting for the disk to another goroutine.
func (m *Offline) save(reason string) {
	m.recorder.end(reason)
	m.saving.Go(m.recorder.wait)
	m.recorder = nil
}
