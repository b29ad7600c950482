package match

import (
	"context"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/backtrack-game/backtrack/client/internal/archive"
	"github.com/backtrack-game/backtrack/client/internal/model"
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/rollback"
	"github.com/backtrack-game/backtrack/sim/modes"
)

// OfflineConfig describes a match with both players at this machine.
type OfflineConfig struct {
	Wish    modes.Wish
	Players [2]Player
	Replays archive.Place
	// Warn, if set, hears of trouble that does not stop the match. It is called
	// from any goroutine and must not wait.
	Warn func(message string)
}

// Offline is a running match that needs no network.
type Offline struct {
	runner[Frame]

	// The rest belongs to the match's goroutine.
	config   OfflineConfig
	state    modes.State
	frame    Frame
	paused   bool
	recorder *archive.Recorder
	saving   sync.WaitGroup
}

// StartOffline starts a match, or says what is wrong with its wish.
func StartOffline(config OfflineConfig) (*Offline, error) {
	if config.Warn == nil {
		config.Warn = func(string) {}
	}
	m := &Offline{config: config}
	for seat, player := range config.Players {
		m.frame.Names[seat], m.frame.Local[seat] = seatName(player.Name, seat), player.Person
		m.frame.Steered[seat] = player.Person
	}
	if err := m.deal(); err != nil {
		return nil, err
	}
	m.start(new(m.frame), func(ctx context.Context) {
		m.beat(ctx, m.period, m.tick)
		m.save(archive.Left)
		m.saving.Wait()
	})
	return m, nil
}

// Pause stops the clock, or starts it again.
func (m *Offline) Pause(paused bool) { m.send(func() { m.paused = paused }) }

// Rematch starts again, on a fresh maze unless the wish names one.
func (m *Offline) Rematch() {
	m.send(func() {
		m.save(archive.Left)
		if err := m.deal(); err != nil {
			m.config.Warn(err.Error())
		}
		m.status.Store(new(m.frame))
	})
}

func (m *Offline) deal() error {
	opening, err := modes.Game{}.Open(m.config.Wish, rand.Uint64())
	if err != nil {
		return err
	}
	m.state, m.paused = opening, false
	m.frame = Frame{Serial: m.frame.Serial + 1, Names: m.frame.Names, Local: m.frame.Local, Steered: m.frame.Steered}
	m.frame.advance(model.Of(&m.state), time.Now(), 0)
	warn := func(notice p2p.Notice) { m.config.Warn(notice.Message) }
	m.recorder = m.config.Replays.Begin(p2p.Started{ID: rand.Uint64()}, m.frame.Names, &m.state, warn)
	return nil
}

func (m *Offline) period() time.Duration {
	if m.paused || m.frame.Over() {
		return 0
	}
	return tickPeriod
}

func (m *Offline) tick(due time.Time) {
	var inputs [2]modes.Input
	for seat, player := range m.config.Players {
		inputs[seat] = player.Pilot.Input(&m.state, seat)
	}
	modes.Game{}.Step(&m.state, inputs)
	world := model.Of(&m.state)
	m.recorder.Tick(rollback.Tick(world.Tick), inputs, &m.state, world.Hash())
	if m.frame.advance(world, due, tickPeriod); m.frame.Over() {
		m.save(archive.Finished)
	}
	m.status.Store(new(m.frame))
}

// save ends the recording, and leaves the waiting for the disk to another goroutine.
func (m *Offline) save(reason string) {
	m.recorder.End(reason)
	m.saving.Go(m.recorder.Wait)
	m.recorder = nil
}
