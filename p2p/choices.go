package p2p

import (
	"reflect"

	"github.com/backtrack-game/backtrack/p2p/internal/roomkey"
	"github.com/backtrack-game/backtrack/p2p/internal/seat/store"
	"github.com/backtrack-game/backtrack/p2p/internal/traverse/services"
	"github.com/backtrack-game/backtrack/p2p/invite"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Choices are what a player took a seat with. They are saved with the seat's key,
// and hold again when the player comes back after a crash: each field that is then
// left zero, in the Network or the Config, takes its saved value.
//
// They are saved and restored whole, so a new field of Network or of Options needs no code here.
type Choices struct {
	Network Network
	Options rollback.Options
	// Name, Lobby and Stay are those of the Config.
	Name        string
	Lobby, Stay bool
}

// SavedChoices returns the choices of a seat that this player has yet to give up, or nil if there
// is none. It is for a program that lets its user turn one off: see [Network.ReplaceChoices].
// It may take a few hundredths of a second. The error is nil or a [*Failure].
func SavedChoices(seatDir, invitation string, player rollback.Player) (*Choices, error) {
	to, err := parseInvite(invitation, false)
	if err != nil || !store.HasKeys(seatDir) { // which spares most players the stretching of the code
		return nil, err
	}
	terms, err := readSeatTerms(store.Path(seatDir, roomkey.Of(to.Code).Room, player), player)
	if terms == nil {
		return nil, err
	}
	return &terms.Choices, nil
}

// seatTerms are what is saved after a seat's key.
type seatTerms struct {
	Choices Choices
	// InternetCode lets a host resume by any of its invites.
	InternetCode string
	// Piped says that the player opened no socket.
	Piped bool
}

// readSeatTerms returns nil if no key is saved. Terms that cannot be read are a
// failure, because to go on without them might show what the player chose to hide.
func readSeatTerms(path string, player rollback.Player) (*seatTerms, error) {
	var terms seatTerms
	switch found, err := store.ReadChoices(path, &terms); {
	case !found:
		return nil, nil
	case err == nil:
		return &terms, nil
	case player == rollback.Host:
		return nil, failf(BadConfig, "the choices that this game was hosted with cannot be read from %s (%v); start a new game", path, err)
	default:
		return nil, failf(BadConfig, "the choices that you first joined with cannot be read from %s (%v); remove that file to join as a new player", path, err)
	}
}

// recall takes up what the seat was first taken with, if this player is coming back to it.
func (d *driver) recall() error {
	terms, err := readSeatTerms(d.keyPath(), d.player)
	resumes := d.network.Resume != ""
	switch {
	case err != nil:
		return err
	case terms == nil && resumes:
		return noSavedSeat()
	case terms == nil:
		return nil
	case terms.Piped && d.network.Pipe == nil && !d.network.ReplaceChoices:
		return failf(BadConfig, "this seat was taken over a pipe; give Network.Pipe again")
	}
	if !d.network.ReplaceChoices {
		d.saved = terms.Choices
		d.network.restore(d.saved.Network)
	}
	if resumes {
		return d.recallRoom(*terms)
	}
	return nil
}

// recallRoom puts a resumed room where its guest will look for it.
func (d *driver) recallRoom(terms seatTerms) error {
	if code, err := invite.Parse(terms.InternetCode); err == nil {
		if !d.network.Internet || d.network.Relay != "" {
			return failf(BadConfig, "this game was hosted by internet code, which is where its guest will look; resume it so, or start a new game")
		}
		d.to.Extra = code.Extra
	}
	// With no relay, what follows an invite's @ is the host itself.
	if hadRelay := terms.Choices.Network.Relay != ""; hadRelay && d.to.Relay != "" {
		d.network.Relay = d.to.Relay
	}
	return nil
}

// termsOf returns what to save, given the player's Config as it was passed in.
func termsOf[S any, I rollback.Input](d *driver, cfg Config[S, I]) seatTerms {
	cfg.restore(d.saved)
	terms := seatTerms{Choices: Choices{Network: d.network, Options: cfg.Options, Name: cfg.Name, Lobby: cfg.Lobby, Stay: cfg.Stay}}
	terms.Piped = d.network.Pipe != nil
	if d.player == rollback.Host && d.to.Extra.Given() {
		terms.InternetCode = d.to.Code.InternetCode(d.to.Extra)
	}
	if d.player == rollback.Guest && d.to.Relay != "" && !terms.Piped {
		terms.Choices.Network.Relay = d.to.Relay // so that the bare code leads there too
	}
	return terms
}

func noSavedSeat() error {
	return failf(BadConfig, "this machine has no saved seat for that code; only the user who hosted it, on this machine, can resume it")
}

func (c *Config[S, I]) restore(saved Choices) {
	fillIn(&c.Options, saved.Options)
	fillIn(&c.Name, saved.Name)
	fillIn(&c.Lobby, saved.Lobby)
	fillIn(&c.Stay, saved.Stay)
}

func (n *Network) restore(saved Network) {
	// To name a service is to turn it on.
	saved.Services.NoDHT = saved.Services.NoDHT && len(n.Services.DHT) == 0
	if len(services.Config(n.Services).Mailboxes()) > 0 {
		saved.Services.NoMailbox, saved.Services.Mailbox, saved.Services.MoreMailboxes = false, "", nil
	}
	fillIn(n, saved)
}

// fillIn gives each part of *given that is zero its value in saved.
func fillIn[T any](given *T, saved T) {
	fillInValue(reflect.ValueOf(given).Elem(), reflect.ValueOf(saved))
}

func fillInValue(given, saved reflect.Value) {
	// A struct with hidden fields, such as an address, is one value.
	hasParts := given.Kind() == reflect.Struct && given.Field(0).CanSet()
	switch {
	case hasParts:
		for i := range given.NumField() {
			fillInValue(given.Field(i), saved.Field(i))
		}
	case given.IsZero():
		given.Set(saved)
	}
}
