package deal

// negotiator is p2p.Negotiator.
type negotiator interface {
	Negotiate(host, guest []byte) ([]byte, error)
}

// Negotiates reports whether the guest has a say in this game's set-up.
func (d *Dealer[S, I]) Negotiates() bool {
	_, ok := d.game.(negotiator)
	return ok
}

// HearGuest takes the guest's wish, for which a game that negotiates waits. It
// is tried only when a match is dealt, so a guest cannot make work by repeating it.
func (d *Dealer[S, I]) HearGuest(wish []byte) {
	d.guest, d.guestHeard = nil, true
	if len(wish) > 0 && d.Negotiates() {
		d.guest = wish
	}
}

// GuestRefused returns, once, why the guest's wish was left out of a deal.
func (d *Dealer[S, I]) GuestRefused() error {
	err := d.guestRefusal
	d.guestRefusal = nil
	return err
}

func (d *Dealer[S, I]) awaitsGuest() bool { return d.Negotiates() && !d.guestHeard }

// agreedWish returns what to deal. A guest whose wish is of no use has no say.
func (d *Dealer[S, I]) agreedWish() ([]byte, error) {
	if d.guest != nil {
		if d.guestRefusal = d.try(d.wish, d.guest); d.guestRefusal != nil {
			d.guest = nil
		}
	}
	return d.negotiate(d.wish, d.guest)
}

func (d *Dealer[S, I]) negotiate(host, guest []byte) ([]byte, error) {
	if game, ok := d.game.(negotiator); ok {
		return game.Negotiate(host, guest)
	}
	return host, nil
}
