package p2p

import "github.com/backtrack-game/backtrack/p2p/internal/traverse/reach"

const (
	noPathAdvice     = "swap who hosts, forward the host's UDP port on their router, or use a relay"
	bothStrictAdvice = "turn on UPnP in either router, forward the host's UDP port on theirs, or use a relay"
)

// guestFailures word the troubles that end a guest's attempt to get in.
var guestFailures = map[reach.Trouble]Failure{
	reach.BothStrict: {NoPath, "your router and the host's both pick a new port for every destination, so they cannot meet; " + bothStrictAdvice},
	reach.NoChannel: {NoRendezvous, "neither the DHT nor the mailbox server answers, so an internet code cannot be looked up; " +
		"check that you are online, or ask your friend for their long invite"},
	reach.NoRecord: {UnknownCode, "no game has that code and a free seat; check it with your friend, and that their game says it is ready, " +
		"or ask for their long invite"},
	reach.Unanswered: {NoAnswer, "a game had that code, but does not answer; it has ended, or already has its players; " +
		"ask your friend for a new code, or for the watch invite"},
	reach.PunchInVain: {NoPath, "the game was found, but the two routers cannot meet; " + noPathAdvice},
}

// reachNotices word the rest. A host goes on waiting through any of them.
var reachNotices = map[reach.Trouble]Notice{
	reach.NoPublicAddress: {NoPublicAddress, "neither a STUN server nor the router told this machine its public address, so the invite may work only on this network"},
	reach.OneStrict:       {NoPath, "one of the two routers is strict, so the reply code may not be enough; if it is not, " + noPathAdvice},
	reach.ReplyInVain:     {NoPath, "the two routers cannot meet, even with the reply code; " + noPathAdvice},
	reach.BothStrict:      {NoPath, "your router and your friend's both pick a new port for every destination, so they cannot meet; " + bothStrictAdvice},
	reach.NoChannel:       {NoRendezvous, "neither the DHT nor the mailbox server answers, so an internet code will not work for now; send your friend the long invite, which holds your address"},
	reach.PunchInVain:     {NoPath, "your friend found the game, but has not got in; if they are still trying, the two routers cannot meet; " + noPathAdvice},
}
