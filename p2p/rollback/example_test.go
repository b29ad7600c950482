package rollback_test

import (
	"fmt"
	"time"

	"github.com/backtrack-game/backtrack/p2p/internal/toy"
	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Two sessions over a transport of one's own: here, a function call.
func ExampleSession() {
	var sessions [2]*rollback.Session[toy.State, toy.Input]
	for i := range sessions {
		cfg := rollback.Config[toy.State, toy.Input]{Game: toy.Game{}, Player: rollback.Player(i), Input: toy.Random(uint64(i))}
		session, err := rollback.NewSession(cfg, toy.Lasting(300))
		if err != nil {
			panic(err)
		}
		sessions[i] = session
	}
	for now := time.Unix(0, 0); !sessions[0].Over() || !sessions[1].Over(); now = now.Add(time.Millisecond) {
		for i, session := range sessions {
			if payload, _ := session.Advance(now); payload != nil {
				if err := sessions[1-i].Receive(now, payload); err != nil {
					panic(err)
				}
			}
		}
	}
	fmt.Println(sessions[0].Confirmed(), *sessions[0].StateAt(300) == *sessions[1].StateAt(300))
	// Output: 300 true
}
