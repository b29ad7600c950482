package console

import (
	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// These are the JSON events. Scripts rely on them, as docs/commands.md describes them.
type (
	hostingEvent struct {
		Event          string    `json:"event"`
		Code           string    `json:"code"`
		Invite         string    `json:"invite"`
		Watch          string    `json:"watch"`
		Reach          p2p.Reach `json:"reach"`
		InternetCode   string    `json:"internet_code,omitempty"`
		ByAddress      string    `json:"by_address,omitempty"`
		WatchByAddress string    `json:"watch_by_address,omitempty"`
		Link           string    `json:"link,omitempty"`
		WatchLink      string    `json:"watch_link,omitempty"`
	}
	rendezvousEvent struct {
		Event string    `json:"event"`
		Stage p2p.Stage `json:"stage"`
	}
	replyEvent struct {
		Event string `json:"event"`
		Reply string `json:"reply"`
	}
	startedEvent struct {
		Event    string        `json:"event"`
		Player   int           `json:"player"` // 0 for a spectator
		MazeSeed uint64        `json:"maze_seed"`
		Mode     string        `json:"mode"`
		OneHit   bool          `json:"one_hit,omitempty"`
		Tick     rollback.Tick `json:"tick"`
		Names    [2]string     `json:"names"`
	}
	pathEvent struct {
		Event     string   `json:"event"`
		Path      p2p.Path `json:"path"`
		WebSocket bool     `json:"websocket,omitempty"`
	}
	tickEvent struct { // interrupted and resumed
		Event string        `json:"event"`
		Tick  rollback.Tick `json:"tick"`
	}
	desyncEvent struct {
		Event       string        `json:"event"`
		Tick        rollback.Tick `json:"tick"`
		NoticedTick rollback.Tick `json:"noticed_tick"`
	}
	resyncEvent struct {
		Event  string        `json:"event"`
		Tick   rollback.Tick `json:"tick"`
		Source p2p.Source    `json:"source"`
		Wrong  []p2p.Party   `json:"wrong"`
	}
	summaryEvent struct {
		Event        string    `json:"event"`
		Ticks        int32     `json:"ticks"`
		Hash         string    `json:"hash"`
		Path         p2p.Path  `json:"path"`
		InputDelay   int       `json:"input_delay"`
		RTTMillis    float64   `json:"rtt_ms"`
		Loss         float64   `json:"loss"`
		Rollbacks    int       `json:"rollbacks"`
		MeanRollback float64   `json:"mean_rollback"`
		MaxRollback  int       `json:"max_rollback"`
		StalledTicks int       `json:"stalled_ticks"`
		Desyncs      int       `json:"desyncs"`
		Resyncs      int       `json:"resyncs"`
		Replay       string    `json:"replay"`
		Mode         string    `json:"mode"`
		OneHit       bool      `json:"one_hit,omitempty"`
		Finished     bool      `json:"finished"`
		Score        [2]uint32 `json:"score"`
		Winner       int       `json:"winner"` // 0 for nobody
		JitterMillis float64   `json:"jitter_ms"`
		SentDirect   int64     `json:"sent_direct_bytes"`
		SentRelay    int64     `json:"sent_relay_bytes"`
		Received     int64     `json:"received_bytes"`
		Unvouched    int       `json:"unvouched"`
	}
	errorEvent struct { // error, notice and vacated
		Event   string `json:"event"`
		Reason  string `json:"reason"`
		Message string `json:"message"`
	}
)
