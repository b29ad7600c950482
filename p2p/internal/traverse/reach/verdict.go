package reach

import (
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/pace"
)

// Each way in which a call can fail is told within 20 s: of its start, or of finding the other player.
const (
	// servicePatience is thrice what a poor DHT takes to answer and store.
	servicePatience = 10 * time.Second
	// recordPatience covers a host who starts just after the guest. A service
	// that is slower than the other gets until slowServicePatience.
	recordPatience      = 8 * time.Second
	slowServicePatience = 14 * time.Second
	// answerPatience is how long a guest who has read a record waits for its host to answer.
	answerPatience = 12 * time.Second
	// punchPatience covers an answer, and the 12 s in which an attempt sends all its probes.
	punchPatience = 16 * time.Second
	// strictPatience lets a LAN, IPv6 or a forwarded port join two strict NATs before they are told that they cannot meet.
	strictPatience = 1500 * time.Millisecond
)

// judgeCall tells, once, why a call is getting nowhere. In a match it keeps
// quiet: the match's own limit decides, and until then any call may yet work.
func (r *Reach) judgeCall(turn *pace.Turn, at Situation) {
	guestIsIn := !r.hosts() && at.Entered
	if r.call.warned || at.Playing || guestIsIn {
		return
	}
	var trouble Trouble
	switch {
	case !r.call.engaged.IsZero():
		trouble = r.punchTrouble(turn)
	case !r.hosts():
		trouble = r.lookingTrouble(turn)
	}
	if trouble != noTrouble {
		r.call.warned = true
		r.warn(trouble)
	}
}

func (r *Reach) lookingTrouble(turn *pace.Turn) Trouble {
	status, began := r.exchange.Status(), r.call.began
	switch {
	case !status.Answers && turn.Waited(began, servicePatience):
		return NoService
	case status.Searched && turn.Waited(began, recordPatience):
		return NoRecord
	case !turn.Waited(began, slowServicePatience):
		return noTrouble
	case status.Tried:
		return NoRecord
	}
	return NoService
}

func (r *Reach) punchTrouble(turn *pace.Turn) Trouble {
	c, theirs := &r.call, r.exchange.Theirs()
	hopeless := c.mine.Strict && theirs.Strict && !c.mine.Mapped && !theirs.Mapped
	// A guest stays until its record is out, so that the host learns why too.
	hostWillKnow := r.hosts() || r.exchange.Status().Stored || turn.Waited(c.engaged, 2*strictPatience)
	switch {
	case hopeless && hostWillKnow && !r.awaitsRouter(turn) && turn.Waited(c.engaged, strictPatience):
		return BothStrict
	case !r.hosts() && !r.answered() && turn.Waited(c.engaged, answerPatience):
		return Unanswered
	case turn.Waited(c.engaged, punchPatience):
		return PunchInVain
	}
	return noTrouble
}
