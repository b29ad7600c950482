package protocol

// Capabilities says what a build can do beyond the first release, which has
// none. A Greeting, an Enter and an Admitted each end in the sender's. A kind
// of message that a bit stands for may be sent only to a side that has the bit.
type Capabilities uint64

// The bits. Their places are on the wire, so new ones go last.
const (
	// TellsSeating is a relay whose Admitted has a Seating.
	TellsSeating Capabilities = 1 << iota
	// TakesLetters is a player who knows Letter and Read.
	TakesLetters
	// TakesParcels is a player who knows LargeRepaired, LargeHandover, Claim and a parcel's frames.
	TakesParcels
	// Negotiates is a player who knows GuestWish, in a game that has a use for it.
	Negotiates
	// ProbesPorts is a player who takes part in port probing. It depends on the route, as does the next.
	ProbesPorts
	// WantsRendezvousKey is a guest who could use the channels of an internet code, and lacks their key.
	WantsRendezvousKey
	// Reseats is a relay that knows Reseat.
	Reseats
	// Placards is a relay or a spectator who knows Placard.
	Placards
	// Gathers is a player whose first match can wait in a lobby. It depends on the program.
	Gathers
	// Detours is a player who answers a Probe that comes through the relay, and knows Switch.
	Detours
	// Stays is a host who opens its room again when the relay closes it for its age. It depends on the program.
	Stays
)

// Ours are this build's capabilities.
const Ours = TellsSeating | TakesLetters | TakesParcels | Reseats | Placards | Detours

// Has reports whether c includes all of wanted.
func (c Capabilities) Has(wanted Capabilities) bool { return c&wanted == wanted }

// Newest returns the field of that name for a game with these versions of its rules.
func Newest(oldest, newest uint16) uint16 {
	if newest == oldest {
		return 0
	}
	return newest
}
