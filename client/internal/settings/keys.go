package settings

import (
	"slices"
	"strings"

	"github.com/backtrack-game/backtrack/client/internal/device"
)

// unbound is a key that no keyboard has.
const unbound device.Key = 0

// spareKeys are tried in order, for each player, when a usual key has another job.
// Each list starts near that player's usual keys, and is longer than all the bindings together.
var spareKeys = [2]string{
	"E Q F R C X Z V G T B 1 2 3 4 5 Tab",
	"Slash Period Comma Apostrophe Semicolon M L K P O N J 0 9 8 7 U",
}

// duelKeys are the bindings that a stored file may lack: two for each player.
func (s *Settings) duelKeys() [4]*device.Key {
	return [...]*device.Key{&s.Player1.Dash, &s.Player1.Backtrack, &s.Player2.Dash, &s.Player2.Backtrack}
}

// duelKeyNames are what the file calls them.
var duelKeyNames = [4]string{"player1.dash", "player1.backtrack", "player2.dash", "player2.backtrack"}

// withoutDuelKeys is [Default], with those left for [Settings.BindMissing].
func withoutDuelKeys() Settings {
	s := Default()
	for _, key := range s.duelKeys() {
		*key = unbound
	}
	return s
}

// BindMissing gives a dash or a backtrack that has no key its usual one or, if
// that has another job, a free one near it. It moves no key that is bound.
func (s *Settings) BindMissing() {
	usual := new(Default()).duelKeys()
	for i, key := range s.duelKeys() {
		if *key == unbound && !s.uses(*usual[i]) {
			*key = *usual[i]
		}
	}
	for i, key := range s.duelKeys() {
		for name := range strings.FieldsSeq(spareKeys[i/2]) {
			var spare device.Key
			if *key == unbound && spare.UnmarshalText([]byte(name)) == nil && !s.uses(spare) {
				*key = spare
			}
		}
	}
}

func (s *Settings) uses(key device.Key) bool {
	return slices.ContainsFunc([]Keys{s.Player1, s.Player2}, func(k Keys) bool {
		return slices.Contains([]device.Key{k.Up, k.Down, k.Left, k.Right, k.Fire, k.Lock, k.Dash, k.Backtrack}, key)
	})
}
