package rendezvous

import (
	"io"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// checkEvery is how often the channels are asked for news. They run by
	// themselves, and cannot wake their owner.
	checkEvery = 50 * time.Millisecond
	// maxOutbids is how often a record is numbered anew to beat one of the same
	// player's. That mends a clock that was set back; two guests at once must not bid for ever.
	maxOutbids = 2
)

// Desk races the channels for one player. Whichever brings a record first will do.
type Desk struct {
	keys     *Keys
	channels []Channel
	random   io.Reader

	request Request
	mine    Record
	outbids int
	theirs  Record
	status  Status
}

// Status sums up the channels.
type Status struct {
	// Answers says that a channel has been heard from, and Stored that one has taken the latest record.
	Answers, Stored bool
	// Searched says that each channel has had its chance to give the other player's record, and Tried that one has.
	Searched, Tried bool
}

// NewDesk returns a desk that is closed.
func NewDesk(keys *Keys, player rollback.Player, channels []Channel, random io.Reader) *Desk {
	return &Desk{keys: keys, channels: channels, random: random, mine: Record{From: player}}
}

// Open starts looking for the other player's record.
func (d *Desk) Open() { d.ask(Request{Keys: d.keys, Player: d.mine.From}) }

// Close has the channels fall silent.
func (d *Desk) Close() { d.ask(Request{}) }

func (d *Desk) ask(request Request) {
	d.request, d.status.Stored = request, false
	for _, channel := range d.channels {
		channel.Ask(request)
	}
}

// Publish replaces this player's record. It fills in From and Number.
func (d *Desk) Publish(now time.Time, record Record) {
	record.From, record.Number = d.mine.From, max(Number(now.UnixMilli()), d.mine.Number+1)
	d.mine, d.outbids = record, 0
	d.post()
}

func (d *Desk) post() {
	d.ask(Request{Keys: d.keys, Player: d.mine.From, Mine: d.keys.Seal(d.mine, d.random), Number: d.mine.Number})
}

// Check takes the channels' news, and reports whether the other player has a newer record.
func (d *Desk) Check(turn *pace.Turn) (newer bool) {
	turn.WakeBy(turn.Now.Add(checkEvery))
	before, status := d.theirs.Number, Status{Searched: true}
	for _, channel := range d.channels {
		news := channel.News()
		for _, box := range news.Boxes {
			d.read(box)
		}
		stored := d.request.Number != 0 && news.Stored == d.request.Number
		status.Answers = status.Answers || news.Answers
		status.Stored = status.Stored || stored
		status.Searched = status.Searched && news.Searched
		status.Tried = status.Tried || news.Searched
	}
	d.status = status
	return d.theirs.Number != before
}

func (d *Desk) read(box Box) {
	record, genuine := d.keys.Open(box)
	switch {
	case !genuine:
		return
	case record.From == d.mine.From:
		d.outbid(record.Number)
	case record.Number > d.theirs.Number:
		d.theirs = record
	}
}

func (d *Desk) outbid(rival Number) {
	if rival <= d.mine.Number || d.outbids == maxOutbids {
		return
	}
	d.mine.Number = rival + 1
	if published := d.request.Number != 0; published {
		d.outbids++
		d.post()
	}
}

// Theirs returns the other player's newest record. Its Call is zero until there is one.
func (d *Desk) Theirs() Record { return d.theirs }

// Status returns how the channels stood at the last Check.
func (d *Desk) Status() Status { return d.status }
