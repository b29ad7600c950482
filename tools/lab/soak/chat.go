package main

import (
	"fmt"
	"strconv"

	"github.com/backtrack-game/backtrack/p2p"
	"github.com/backtrack-game/backtrack/p2p/p2ptest"
)

// chat has a player send the next number, about every two seconds.
func (r *run[S, I]) chat() {
	who := r.random.IntN(2)
	if r.chance(step.Seconds()) && !r.dead[who] && r.Players[who].Send(strconv.AppendInt(nil, int64(r.said[who]), 10)) == nil {
		r.said[who]++
	}
}

// checkChat requires that the numbers of a player who never crashed came in
// order, with none left out. One may come twice to a player who crashed, if it says so.
func (r *run[S, I]) checkChat() error {
	for who := range r.Players {
		if r.crashed[who] {
			continue
		}
		next := 0
		for _, message := range p2ptest.Events[p2p.Message](r.Players[1-who]) {
			number, err := strconv.Atoi(string(message.Data))
			repeated := number < next && r.crashed[1-who] && message.Resent
			inTurn := number == next || repeated
			if err != nil || !inTurn {
				return fmt.Errorf("player %d's message %q came in place of %d", who+1, message.Data, next)
			}
			next = number + 1
		}
	}
	return nil
}
