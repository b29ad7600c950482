package lobby

import (
	"strings"
	"testing"
)

func TestAHostCannotCrowdTheGuestsRoomWithSpectators(t *testing.T) {
	p := meet(t)
	p.guest.Hear(p.now, []byte(`{"audience":[{}`+strings.Repeat(",{}", 299)+`]}`))
	want(t, "spectators listed", len(p.guest.Audience), 8)
}
