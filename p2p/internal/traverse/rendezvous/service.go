package rendezvous

import (
	"net/netip"
	"slices"

	"github.com/backtrack-game/backtrack/p2p/rollback"
)

// Service is one public service: it publishes my record, and tells me theirs.
// Neither method may block.
type Service interface {
	// Ask replaces the last request.
	Ask(Request)
	// News says how that is going. Each box is returned once.
	News() News
}

// Request is what a service should be doing. With the zero value it must fall silent.
type Request struct {
	Keys   *Keys
	Player rollback.Player
	// Mine is the record to publish, if Number is not zero. A new one may mean a new network, so it ends any back-off.
	Mine   Box
	Number Number
}

// News is how far a service has got since it was last silent.
type News struct {
	// Resolving says that the system has yet to answer the first look-up of the service's name, however long it takes.
	Resolving bool
	// Answers says that the service is being heard from, and ByUDP that this shows UDP to work.
	Answers, ByUDP bool
	// Seen is this machine's public address, if the service has said.
	Seen netip.Addr
	// Searched says that it has had its chance to give the other player's record.
	Searched bool
	// Stored is the number of the last record of ours that it has taken. It is zero while the service is out of reach.
	Stored Number
	// Boxes are what it has found, of either player's. They may be forged, old or repeated.
	Boxes []Box

	// Unreached says why the service cannot even be asked, as that its name has no address.
	Unreached string
	// Intercepted says that something else answered in the service's place, as a sign-in page does.
	Intercepted bool
	// Refusal is why the service will not have us, in its own words and safe to show. It has then stopped.
	Refusal string
}

// maxBoxes bounds News.Boxes. The newest are kept.
const maxBoxes = 16

// Add notes data that was found, if it is the size of a box.
func (n *News) Add(data []byte) {
	if len(data) != len(Box{}) {
		return
	}
	if len(n.Boxes) == maxBoxes {
		n.Boxes = slices.Delete(n.Boxes, 0, 1)
	}
	n.Boxes = append(n.Boxes, Box(data))
}

// Take returns the news, and forgets its boxes.
func (n *News) Take() News {
	news := *n
	n.Boxes = nil
	return news
}
