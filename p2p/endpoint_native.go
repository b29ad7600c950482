//go:build !js

package p2p

import "github.com/backtrack-game/backtrack/p2p/internal/transport/endpoint/native"

var openEndpoint = native.Open

// withDefaults has nothing to add in a program.
func (n Network) withDefaults(bool) Network { return n }
