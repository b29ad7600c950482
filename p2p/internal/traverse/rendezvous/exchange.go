package rendezvous

import (
	"io"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

const (
	// checkEvery is how often the services are asked for news. They run by
	// themselves, and cannot wake their owner.
	checkEvery = 50 * time.Millisecond
	// maxOutbids is how often a record is numbered anew to beat one of the same
	// player's. That mends a clock that was set back; two guests at once must not bid for ever.
	maxOutbids = 2
)

// Exchange races the services for one player. Whichever brings a record first will do.
type Exchange struct {
	keys     *Keys
	services []Service
	random   io.Reader

	request Request
	mine    Record
	outbids int
	theirs  Record
	status  Status
}

// Status sums up the services.
type Status struct {
	// Answers says that a service has been heard from, and Stored that one has taken the latest record.
	Answers, Stored bool
	// Searched says that each service has had its chance to give the other player's record, and Tried that one has.
	Searched, Tried bool
}

// NewExchange returns an exchange that is closed.
func NewExchange(keys *Keys, player rollback.Player, services []Service, random io.Reader) *Exchange {
	return &Exchange{keys: keys, services: services, random: random, mine: Record{From: player}}
}

// Open starts looking for the other player's record.
func (e *Exchange) Open() { e.ask(Request{Keys: e.keys, Player: e.mine.From}) }

// Close has the services fall silent.
func (e *Exchange) Close() { e.ask(Request{}) }

func (e *Exchange) ask(request Request) {
	e.request, e.status.Stored = request, false
	for _, service := range e.services {
		service.Ask(request)
	}
}

// Publish replaces this player's record. It fills in From and Number.
func (e *Exchange) Publish(now time.Time, record Record) {
	record.From, record.Number = e.mine.From, max(Number(now.UnixMilli()), e.mine.Number+1)
	e.mine, e.outbids = record, 0
	e.post()
}

func (e *Exchange) post() {
	e.ask(Request{Keys: e.keys, Player: e.mine.From, Mine: e.keys.Seal(e.mine, e.random), Number: e.mine.Number})
}

// Check takes the services' news, and reports whether the other player has a newer record.
func (e *Exchange) Check(turn *pace.Turn) (newer bool) {
	turn.WakeBy(turn.Now.Add(checkEvery))
	before, status := e.theirs.Number, Status{Searched: true}
	for _, service := range e.services {
		news := service.News()
		for _, box := range news.Boxes {
			e.read(box)
		}
		stored := e.request.Number != 0 && news.Stored == e.request.Number
		status.Answers = status.Answers || news.Answers
		status.Stored = status.Stored || stored
		status.Searched = status.Searched && news.Searched
		status.Tried = status.Tried || news.Searched
	}
	e.status = status
	return e.theirs.Number != before
}

func (e *Exchange) read(box Box) {
	record, genuine := e.keys.Open(box)
	switch {
	case !genuine:
		return
	case record.From == e.mine.From:
		e.outbid(record.Number)
	case record.Number > e.theirs.Number:
		e.theirs = record
	}
}

func (e *Exchange) outbid(rival Number) {
	if rival <= e.mine.Number || e.outbids == maxOutbids {
		return
	}
	e.mine.Number = rival + 1
	if published := e.request.Number != 0; published {
		e.outbids++
		e.post()
	}
}

// Theirs returns the other player's newest record. Its Call is zero until there is one.
func (e *Exchange) Theirs() Record { return e.theirs }

// Status returns how the services stood at the last Check.
func (e *Exchange) Status() Status { return e.status }
