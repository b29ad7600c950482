// Package deal turns the players' wishes into a match's set-up, by the relay's
// hand if it can, and counts the votes for a rematch. It never starts a match.
package deal

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/internal/protocol"
	"github.com/backtrack-game/backtrack/p2p/internal/referee"
	"github.com/backtrack-game/backtrack/p2p/internal/traits"
	"github.com/backtrack-game/backtrack/p2p/internal/transport/secure"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// stage is how far the next set-up has got.
type stage uint8

const (
	unwanted stage = iota
	wanted         // the relay has not been asked on the present channel
	asked
	declined // the relay's answer was of no use
	dealt
)

// Dealer prepares one set-up at a time.
type Dealer[S any, I rollback.Input] struct {
	game   rollback.Game[S, I]
	dealer referee.Game // the same game, as a relay would deal it
	random io.Reader
	wish   []byte // the host's
	// guest is the guest's wish, or nil if they have no say.
	guest        []byte
	guestHeard   bool
	guestRefusal error

	stage stage
	match protocol.Match
	since time.Time // the first turn of this deal
	setup []byte
	// outdated counts the answers that are on their way to wishes that have since changed.
	outdated int
}

// New returns a dealer with no wish.
func New[S any, I rollback.Input](game rollback.Game[S, I], random io.Reader) *Dealer[S, I] {
	return &Dealer[S, I]{game: game, dealer: referee.For(game), random: random}
}

// SetWish tries the wish at once, so that a bad one fails by name, and keeps it if it is good.
func (d *Dealer[S, I]) SetWish(wish []byte) error {
	if err := d.try(wish, nil); err != nil {
		return err
	}
	// A host may try many wishes in a row, so the relay is not asked until a match is needed.
	if !bytes.Equal(wish, d.wish) {
		d.Cancel()
	}
	d.wish = wish
	return nil
}

// try deals a match from both wishes, to see that it can be. The guest's may be nil.
func (d *Dealer[S, I]) try(host, guest []byte) error {
	wish, err := d.negotiate(host, guest)
	if err == nil {
		_, err = d.dealHere(wish)
	}
	return err
}

// StartAlone deals a match that has no guest, and returns its opening state.
func (d *Dealer[S, I]) StartAlone(wish []byte) (state S, err error) {
	if wish, err = d.negotiate(wish, nil); err != nil {
		return state, err
	}
	setup, err := d.dealHere(wish)
	if err != nil {
		return state, err
	}
	return d.game.Start(setup)
}

// Prepare starts on the set-up of a match, unless one is under way.
func (d *Dealer[S, I]) Prepare(match protocol.Match) {
	if d.stage == unwanted {
		d.stage, d.match, d.since = wanted, match, time.Time{}
	}
}

// ForgetGuest is for a new peer, or for none. Any set-up that the last one had a say in is dealt again.
func (d *Dealer[S, I]) ForgetGuest() {
	if d.Negotiates() && d.stage != unwanted {
		d.Cancel()
		d.Prepare(d.match)
	}
	d.guest, d.guestHeard = nil, false
}

// Cancel drops the set-up that is under way.
func (d *Dealer[S, I]) Cancel() {
	if d.stage == asked {
		d.outdated++
	}
	d.stage = unwanted
}

// AskAgain is for a new channel to the relay, which has not had the wish.
func (d *Dealer[S, I]) AskAgain() {
	d.outdated = 0
	if d.stage == asked {
		d.stage = wanted
	}
}

// Advance returns a wish for the relay when one is due. If the relay cannot
// deal, or takes too long, the set-up is dealt here.
func (d *Dealer[S, I]) Advance(turn *pace.Turn, relayCan bool) (ask *protocol.Wish, err error) {
	if d.stage == unwanted || d.stage == dealt || d.awaitsGuest() {
		return nil, nil
	}
	d.since = cmp.Or(d.since, turn.Now)
	alone := d.stage == declined || !relayCan || turn.Waited(d.since, protocol.RelayPatience)
	if d.stage == asked && !alone {
		return nil, nil
	}
	wish, err := d.agreedWish()
	if err != nil {
		return nil, err
	}
	if !alone {
		d.stage = asked
		return &protocol.Wish{Match: d.match, Wish: wish}, nil
	}
	if d.setup, err = d.dealHere(wish); err == nil {
		d.stage = dealt
	}
	return nil, err
}

// Hear takes the relay's answer, and returns why it is of no use, if it is not.
func (d *Dealer[S, I]) Hear(answer protocol.Dealt) error {
	if d.outdated > 0 {
		d.outdated--
		return nil
	}
	awaited := d.stage == wanted || d.stage == asked
	if !awaited || d.awaitsGuest() || answer.Match != d.match {
		return nil
	}
	err := errors.New(answer.Problem)
	if answer.Problem == "" {
		_, err = d.game.Start(answer.Setup)
	}
	if err != nil {
		d.stage = declined
		return err
	}
	d.stage, d.setup = dealt, answer.Setup
	return nil
}

// Take returns the set-up, all but its roster, once it has been dealt.
func (d *Dealer[S, I]) Take() (setup protocol.Setup, ok bool) {
	if d.stage != dealt {
		return setup, false
	}
	d.stage = unwanted
	return protocol.Setup{Match: d.match, ID: secure.Uint64(d.random), Setup: d.setup}, true
}

func (d *Dealer[S, I]) dealHere(wish []byte) ([]byte, error) {
	setup, err := d.dealer.Deal(wish, secure.Uint64(d.random))
	if err != nil {
		return nil, fmt.Errorf("dealing the match: %w", err)
	}
	state, err := d.game.Start(setup)
	if err != nil {
		return nil, fmt.Errorf("starting the game: %w", err)
	}
	if size := max(len(wish), len(setup)); size > protocol.MaxState {
		return nil, fmt.Errorf("the game's set-up takes %d bytes, and at most %d can be sent", size, protocol.MaxState)
	}
	return setup, traits.CheckSize(d.game, len(d.game.Encode(nil, &state)))
}
