package mailbox

import (
	"errors"
	"net/netip"
	"testing"

	"github.com/backtrack-game/backtrack/p2p/udp"
)

// Intercepts reports whether one try at url is taken to have met a sign-in page.
func Intercepts(t *testing.T, url string) bool {
	socket, err := udp.Listen(netip.MustParseAddr("127.0.0.1"), 0)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = socket.Close() }() // nothing was sent
	_, err = connect(t.Context(), url, socket, func() {})
	return errors.Is(err, errIntercepted)
}
