package p2p

import (
	"reflect"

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
	if err != nil || !holdsSeatKeys(seatDir) { // which spares most players the stretching of the code
		return nil, err
	}
	terms, err := readSeatTerms(seatDir, to.Code.Keys().Room, player)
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
}

// recall takes up what the seat was first taken with, if this player is coming back to it.
func (b *berth) recall() error {
	terms, err := readSeatTerms(b.network.SeatDir, b.keys.Room, b.player)
	resumes := b.network.Resume != ""
	switch {
	case err != nil:
		return err
	case terms == nil && resumes:
		return noSavedSeat()
	case terms == nil:
		return nil
	}
	if !b.network.ReplaceChoices {
		b.saved = terms.Choices
		b.network.restore(b.saved.Network)
	}
	if resumes {
		b.recallRoom(*terms)
	}
	return nil
}

// recallRoom puts a resumed room where its guest will look for it.
func (b *berth) recallRoom(terms seatTerms) {
	if code, err := invite.Parse(terms.InternetCode); err == nil {
		b.to.Extra, b.network.Internet, b.network.Relay = code.Extra, true, ""
	}
	// With no relay, what follows an invite's @ is the host itself.
	if hadRelay := terms.Choices.Network.Relay != ""; hadRelay && b.to.Relay != "" {
		b.network.Relay = b.to.Relay
	}
}

// termsOf returns what to save, given the player's Config as it was passed in.
func termsOf[S any, I rollback.Input](b *berth, cfg Config[S, I]) seatTerms {
	cfg.restore(b.saved)
	terms := seatTerms{Choices: Choices{Network: b.network, Options: cfg.Options, Name: cfg.Name, Lobby: cfg.Lobby, Stay: cfg.Stay}}
	if b.player == rollback.Host && b.to.Extra.Given() {
		terms.InternetCode = b.to.Code.InternetCode(b.to.Extra)
	}
	if b.player == rollback.Guest && b.to.Relay != "" {
		terms.Choices.Network.Relay = b.to.Relay // so that the bare code leads there too
	}
	return terms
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
	saved.Services.NoMailbox = saved.Services.NoMailbox && n.Services.Mailbox == ""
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
